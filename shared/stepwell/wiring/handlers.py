"""Turns an async function into a Lambda handler."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from stepwell.services.telemetry import guard_library_logs, kind_of, log, report_fault

E = TypeVar("E", bound=BaseModel)


class LambdaContext(Protocol):
    def get_remaining_time_in_millis(self) -> int: ...


class Fault(Exception):
    """Stands in for an error, whose message Lambda and Step Functions would store."""


Handler = Callable[[Any, LambdaContext], Any]


def lambda_handler(
    kind: type[E], work: Callable[[E, float], Coroutine[None, None, BaseModel | None]]
) -> Handler:
    """`work` gets the parsed event, and the `time.monotonic()` at which Lambda will end it."""
    # One loop for the life of the worker, so that its connections outlive each call.
    runner = asyncio.Runner()
    guard_library_logs()

    def handle(event: Any, context: LambdaContext) -> Any:
        began = time.monotonic()
        deadline = began + context.get_remaining_time_in_millis() / 1000
        try:
            result = runner.run(work(kind.model_validate(event), deadline))
        except Exception as error:
            report_fault(error, task_id=str(event.get("task_id", "")))
            raise Fault(f"{kind_of(error)}. The function's log has its stack.") from None
        log.info("Handled an event", ms=round((time.monotonic() - began) * 1000))
        return result.model_dump(mode="json") if result else {}

    return handle
