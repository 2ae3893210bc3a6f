"""A whole request and a whole reply. The wrapper holds a reply back until its write is on disk."""

import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qs, unquote
from xml.sax.saxutils import escape

log = logging.getLogger("stepwell.emulator")


@dataclass
class Request:
    method: str
    raw_path: str
    query_string: str
    headers: dict[str, str]
    body: bytes = b""

    @property
    def path(self) -> str:
        return unquote(self.raw_path)

    @cached_property
    def query(self) -> dict[str, list[str]]:
        return parse_qs(self.query_string, keep_blank_values=True)

    @property
    def action(self) -> str:
        """The operation, for the services that speak JSON."""
        return self.headers.get("x-amz-target", "").rpartition(".")[2]


@dataclass
class Reply:
    status: int
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    body: bytes = b""

    @property
    def ok(self) -> bool:
        return self.status < 300


Service = Callable[[Request], Awaitable[Reply]]


def error_reply(request: Request, status: int, code: str, message: str) -> Reply:
    if request.action:
        kind, body = b"application/x-amz-json-1.0", json.dumps({"__type": code, "message": message})
    else:
        kind = b"application/xml"
        body = f"<Error><Code>{code}</Code><Message>{escape(message)}</Message></Error>"
    return Reply(status, [(b"content-type", kind)], body.encode())


def not_saved(request: Request, cause: Exception) -> Reply:
    log.error("A write could not be saved, and was undone: %s", cause)
    # SDKs don't retry a 507. That matters: the emulator would take a retried transaction's
    # token as proof that it had been applied.
    message = "The write could not be saved in the data folder. Is its disk full?"
    return error_reply(request, 507, "InsufficientStorage", message)


def not_durable(request: Request) -> Reply:
    message = f"{request.action} is refused, because `stepwell up` would not keep its effect."
    return error_reply(request, 400, "UnsupportedOperation", message)
