"""Short ways to put a question to the gateway, and to give it endpoints."""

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
