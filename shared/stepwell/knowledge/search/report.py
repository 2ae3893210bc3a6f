"""Tells a listener of each stage as it ends, and keeps what went wrong."""

import time
from collections.abc import Iterable, Sequence

from stepwell.knowledge.search.currency import Currency
from stepwell.knowledge.search.passages import Passage
from stepwell.knowledge.search.types import Listener, Stage, StageName

EVIDENCE = 5


class Report:
    def __init__(self, listener: Listener | None, currency: Currency, queries: Iterable[str]):
        self._listener = listener
        self._currency = currency
        self._queries = tuple(queries)
        self._mark = time.perf_counter()
        self.warnings: list[str] = []

    async def stage(
        self,
        name: StageName,
        detail: str,
        passages: Sequence[Passage],
        *,
        failure: str | None = None,
        seconds: float | None = None,
    ) -> None:
        """A stage began when the last one ended, unless it says how long it took."""
        if seconds is None:
            seconds = time.perf_counter() - self._mark
        if failure:
            self.warnings.append(failure)
        if self._listener:
            stage = Stage(
                name=name,
                ms=round(seconds * 1000),
                detail=failure or detail,
                failed=failure is not None,
                queries=self._queries,
                evidence=self._currency.hits(passages[:EVIDENCE]),
            )
            await self._listener(stage)
        self._mark = time.perf_counter()


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
