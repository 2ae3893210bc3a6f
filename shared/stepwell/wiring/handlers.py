"""Turns an async function into a Lambda handler."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from stepwell.services.telemetry import log

E = TypeVar("E", bound=BaseModel)


class LambdaContext(Protocol):
    def get_remaining_time_in_millis(self) -> int: ...


Handler = Callable[[Any, LambdaContext], Any]


def lambda_handler(
    kind: type[E], work: Callable[[E, float], Coroutine[None, None, BaseModel | None]]
) -> Handler:
    """`work` gets the parsed event, and the `time.monotonic()` at which Lambda will end it."""
    # One loop for the life of the worker, so that its connections outlive each call.
    runner = asyncio.Runner()

    def handle(event: Any, context: LambdaContext) -> Any:
        began = time.monotonic()
        deadline = began + context.get_remaining_time_in_millis() / 1000
        result = runner.run(work(kind.model_validate(event), deadline))
        log.info("Handled an event", ms=round((time.monotonic() - began) * 1000))
        return result.model_dump(mode="json") if result else {}

    return handle
