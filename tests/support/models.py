"""Short ways to put a question to the gateway, and to give it endpoints."""

from collections.abc import Iterable
from functools import cache

from pydantic import TypeAdapter

from stepwell.models.admin import ModelAdmin
from stepwell.models.endpoints import EndpointSpec
from stepwell.models.messages import ChatRequest, Image, ToolSchema, UserMessage

KEY = "sk-test-0123456789abcdef"
PICTURE = Image(media_type="image/png", data="aGVsbG8=")


def tool(name, *parameters):
    properties = {parameter: {"type": "string"} for parameter in parameters}
    schema = {"type": "object", "properties": properties}
    return ToolSchema(name=name, description=f"Does {name}.", parameters=schema)


def question(text="Hello", *later, images=(), **fields):
    return ChatRequest(messages=(UserMessage(content=text, images=images), *later), **fields)


async def items(models, request=None, role="chat"):
    return [item async for item in models.stream(role, request or question())]


async def reply(models, request=None, role="chat"):
    return (await items(models, request, role))[-1].message


async def serve(cloud, role="chat", key=KEY, **endpoints):
    """Saves each endpoint from its fields, and makes them the role's chain."""
    admin = ModelAdmin(cloud.gateway)
    for name, fields in endpoints.items():
        await admin.save_endpoint(name, EndpointSpec(**{"model": name} | fields), key)
    await admin.assign(role, list(endpoints))


def check_against(sdk_type, body):
    """Fails unless the provider's own SDK would type this request body as valid."""

    def exhaust(value):
        # Fields typed as iterables are only checked as they are read.
        if isinstance(value, Iterable) and not isinstance(value, str):
            for inner in value.values() if isinstance(value, dict) else value:
                exhaust(inner)

    exhaust(adapter_for(sdk_type).validate_python(body, extra="forbid"))


@cache
def adapter_for(sdk_type):
    return TypeAdapter(sdk_type)
