"""When to try a failed call again, and when to move down the fallback chain."""

import asyncio
import random
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stepwell.models.endpoints import Endpoint
from stepwell.models.errors import (
    BadOutput,
    ContextTooLong,
    ModelError,
    RateLimited,
    TimedOut,
    Transient,
    Unreachable,
)
from stepwell.services.telemetry import log, measure

FIRST_WAIT_SECONDS = 0.5
WAIT_BEFORE_FALLBACK_SECONDS = 10
"""With another endpoint at hand, we don't wait longer than this for a busy one."""


class Allowance(NamedTuple):
    tries: int
    within: float
    """No try starts more than this many seconds after the first that failed in this way."""


Schedule = Mapping[type[ModelError], Allowance]

PATIENT: Schedule = {
    Unreachable: Allowance(5, 6),
    TimedOut: Allowance(2, 300),
    Transient: Allowance(5, 300),
    RateLimited: Allowance(7, 120),
    BadOutput: Allowance(2, 300),
}
HASTY: Schedule = {Transient: Allowance(2, 1), RateLimited: Allowance(2, 2)}
"""For a search, which has another way to answer."""


class Attempts:
    """Walks a chain. Call `endpoint`; on a failure, await `recover` and call it again."""

    def __init__(self, chain: Sequence[Endpoint], schedule: Schedule) -> None:
        self._left = list(chain)
        self._schedule = schedule
        self._errors: list[ModelError] = []
        self._began = time.monotonic()
        self._failed: dict[type[ModelError], list[float]] = {}
        """When each of this endpoint's failed tries began, by sort."""

    @property
    def endpoint(self) -> Endpoint:
        return self._left[0]

    @property
    def timed_out(self) -> bool:
        return TimedOut in self._failed

    async def recover(self, error: ModelError) -> None:
        """Returns when it is time for the next try, or raises if there is none."""
        log.warning("A model call failed", endpoint=self.endpoint.name, sort=type(error).__name__)
        if not isinstance(error, ContextTooLong):  # The caller mends that one.
            measure({"ProviderFailures": 1})
        self._failed.setdefault(type(error), []).append(self._began)
        if (wait := self._wait_after(error)) is not None:
            await asyncio.sleep(wait)
        else:
            self._errors.append(error)
            self._failed.clear()
            self._left.pop(0)
            if not self._left:
                raise self._verdict()
        self._began = time.monotonic()

    def _wait_after(self, error: ModelError) -> float | None:
        allowed = next((a for sort, a in self._schedule.items() if isinstance(error, sort)), None)
        failed = self._failed[type(error)]
        if allowed is None or len(failed) >= allowed.tries:
            return None
        wait = error.retry_after
        if wait is None:
            wait = FIRST_WAIT_SECONDS * 2 ** (len(failed) - 1) * random.uniform(0.6, 1)
        if len(self._left) > 1 and wait > WAIT_BEFORE_FALLBACK_SECONDS:
            return None
        return wait if time.monotonic() + wait - failed[0] <= allowed.within else None

    def _verdict(self) -> ModelError:
        # A prompt that is too long is the one failure that the caller can mend.
        mendable = (error for error in self._errors if isinstance(error, ContextTooLong))
        chief = next(mendable, self._errors[0])
        if others := [str(error) for error in self._errors if error is not chief]:
            message = f"{chief} The rest of the chain failed too. {' '.join(others)}"
            return type(chief)(message, said=chief.said)
        return chief
