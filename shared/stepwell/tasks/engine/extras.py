"""A turn that asked for no feature doesn't fail because one of them is broken."""

from collections.abc import Awaitable
from typing import TypeVar

from stepwell.errors import StepwellError, Unavailable
from stepwell.services.aws import from_aws
from stepwell.services.telemetry import report_fault
from stepwell.tasks.turn import Turn

T = TypeVar("T")


async def extra(turn: Turn, hook: Awaitable[T], otherwise: T) -> T:
    """What a feature's hook gives or, if it breaks in a plain turn, `otherwise`.

    Any other turn does fail: without its persona, evidence or checks it would answer wrongly.
    """
    try:
        return await hook
    except Exception as error:
        refusal = isinstance(error, StepwellError) and not isinstance(error, Unavailable)
        if refusal or from_aws(error) or not turn.spec.plain:  # Storage is tried again.
            raise
        report_fault(error, task_id=turn.task_id)
        return otherwise
