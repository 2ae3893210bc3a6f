"""Calls MiniStack, in this process."""

import asyncio
import json
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from ministack.app import app
from starlette.types import Message

from stepwell.errors import Unavailable
from stepwell.local.emulator.exchange import Reply, Request
from stepwell.local.ports import LOOPBACK


async def start() -> asyncio.Task[None]:
    """Starts its thread pool and schedulers. It is never shut down: it has nothing to save."""
    inbox: asyncio.Queue[Message] = asyncio.Queue()
    outbox: asyncio.Queue[Message] = asyncio.Queue()
    inbox.put_nowait({"type": "lifespan.startup"})
    lifespan = asyncio.create_task(app({"type": "lifespan"}, inbox.get, outbox.put))
    await outbox.get()
    return lifespan


async def forward(request: Request) -> Reply:
    reply = Reply(500)
    inbox: asyncio.Queue[Message] = asyncio.Queue()
    inbox.put_nowait({"type": "http.request", "body": request.body})

    async def collect(message: Message) -> None:
        if message["type"] == "http.response.start":
            reply.status, reply.headers = message["status"], list(message["headers"])
        else:
            reply.body += message.get("body", b"")

    scope = {
        "type": "http",
        "scheme": "http",
        "client": (LOOPBACK, 0),
        "method": request.method,
        "path": request.path,
        "raw_path": request.raw_path.encode("latin-1"),
        "query_string": request.query_string.encode("latin-1"),
        "headers": [(k.encode("latin-1"), v.encode("latin-1")) for k, v in request.headers.items()],
    }
    await app(scope, inbox.get, collect)
    return reply


async def call(service: ModuleType, action: str, arguments: Mapping[str, object]) -> Any:
    """Runs an operation of a service that speaks JSON, on the wrapper's own behalf."""
    headers = {"x-amz-target": f"wrapper.{action}"}
    body = json.dumps(arguments).encode()
    status, _, reply = await service.handle_request("POST", "/", headers, body, {})
    if status != 200:
        raise Unavailable(f"The emulator refused {action}: {reply!r}")
    return json.loads(reply)
