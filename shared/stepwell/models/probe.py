"""Tests an endpoint with the smallest real request, once."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass
from typing import Literal

from stepwell.models.adapters import exchange_for, vectors
from stepwell.models.adapters.exchange import Ask
from stepwell.models.adapters.link import Links
from stepwell.models.config import LOCAL_OCR
from stepwell.models.endpoints import Endpoint
from stepwell.models.errors import BadKey, ModelError, Rejected, TimedOut, UnknownModel, Unreachable
from stepwell.models.messages import ChatRequest, Image, UserMessage
from stepwell.services.records import Value

SECONDS = 25

Outcome = Literal["connected", "bad_key", "unknown_model", "timeout", "unreachable", "other"]

_OUTCOMES: dict[type[ModelError], Outcome] = {
    BadKey: "bad_key",
    UnknownModel: "unknown_model",
    TimedOut: "timeout",
    Unreachable: "unreachable",
}
_WHITE_SQUARE = Image(
    media_type="image/png",
    data="iVBORw0KGgoAAAANSUhEUgAAACAAAAAgAQAAAABbAUdZAAAA"
    "EUlEQVR42mP8z8DAwMQwaAkAswEBP25AfJYAAAAASUVORK5CYII=",
)


class Probe(Value):
    outcome: Outcome
    message: str
    milliseconds: int


@dataclass(frozen=True, repr=False)
class _OneKey:
    key: str | None

    async def get(self, name: str) -> str | None:
        return self.key


async def probe(endpoint: Endpoint, key: str | None) -> Probe:
    links, began = Links(_OneKey(key)), time.monotonic()
    outcome: Outcome = "connected"
    message = f"{endpoint.label} answered."
    try:
        async with asyncio.timeout(SECONDS):
            await _call(links, endpoint)
    except TimeoutError:
        outcome, message = "timeout", f"{endpoint.label} gave no answer in {SECONDS} seconds."
    except ModelError as error:
        outcome, message = _OUTCOMES.get(type(error), "other"), str(error)
    finally:
        await links.close()
    elapsed = round((time.monotonic() - began) * 1000)
    return Probe(outcome=outcome, message=message, milliseconds=elapsed)


async def _call(links: Links, endpoint: Endpoint) -> None:
    link, seconds = await links.to(endpoint), endpoint.first_token_seconds
    if endpoint.kind == "embed":
        await vectors.embed(link, ["Hello"], True, seconds)
        return
    if endpoint.kind == "rerank":
        await vectors.rerank(link, "Hello", ["Hello"], seconds)
        return
    images = (_WHITE_SQUARE,) if endpoint.name == LOCAL_OCR else ()
    request = ChatRequest(messages=(UserMessage(content="Say OK.", images=images),), max_tokens=16)
    exchange = exchange_for(link, Ask("intent", request))
    try:
        async with aclosing(exchange.run(endpoint.stall_seconds)) as deltas:
            await anext(deltas, None)
    except Rejected as error:
        if not links.adapt(link, error.said):
            raise
        await _call(links, endpoint)
