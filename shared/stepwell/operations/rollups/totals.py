"""Figures that add up. They are all whole numbers, so taking a task's share back is exact."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any, Self

from pydantic import Field

from stepwell.services.records import Value

BOUNDS_MS = (
    *(100, 150, 200, 300, 400, 500, 750, 1_000, 1_500, 2_000, 3_000, 4_000, 5_000, 7_500),
    *(10_000, 15_000, 20_000, 30_000, 45_000, 60_000, 120_000, 300_000, 900_000, 3_600_000),
)
SCORE_UNITS = 10_000


class Histogram(Value):
    counts: dict[int, int] = Field(default_factory=dict)
    """By the upper bound of each band. The last band also holds whatever is past it."""
    total_ms: int = 0

    @classmethod
    def of(cls, ms: int | None) -> Self:
        if ms is None:
            return cls()
        band = min(bisect_left(BOUNDS_MS, ms), len(BOUNDS_MS) - 1)
        return cls(counts={BOUNDS_MS[band]: 1}, total_ms=ms)

    def quantile(self, share: float) -> int | None:
        """An estimate that lies in the right band. A lone value is known exactly."""
        count = sum(self.counts.values())
        if count == 1:
            return self.total_ms
        wanted = share * count
        for low, high in zip((0, *BOUNDS_MS), BOUNDS_MS, strict=False):
            if (inside := self.counts.get(high, 0)) and wanted <= inside:
                return round(low + (high - low) * wanted / inside)
            wanted -= inside
        return None


class ModelUse(Value):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: int = 0
    """In `spending.UNITS`."""
    unpriced_calls: int = 0


class ScoreSum(Value):
    count: int = 0
    total: int = 0
    """In `SCORE_UNITS`."""


class Totals(Value):
    outcomes: dict[str, int] = Field(default_factory=dict)
    """Tasks, by how each last ended."""
    endings: dict[str, int] = Field(default_factory=dict)
    """Runs, by how each ended. A failure stays here after its task is resumed."""
    models: dict[str, ModelUse] = Field(default_factory=dict)
    tool_calls: int = 0
    tool_errors: int = 0
    first_output: Histogram = Histogram()
    task_time: Histogram = Histogram()
    ratings: dict[str, int] = Field(default_factory=dict)
    complaints: dict[str, int] = Field(default_factory=dict)
    """Thumbs down, by reason."""
    signals: dict[str, int] = Field(default_factory=dict)
    scores: dict[str, ScoreSum] = Field(default_factory=dict)

    @property
    def tasks(self) -> int:
        return sum(self.outcomes.values())

    @property
    def cost(self) -> int:
        return sum(use.cost for use in self.models.values())

    @property
    def tokens(self) -> int:
        return sum(use.input_tokens + use.output_tokens for use in self.models.values())

    @classmethod
    def sum(cls, parts: Iterable["Totals"]) -> Self:
        total: dict[Any, Any] = {}
        for part in parts:
            total = _added(total, part.model_dump(), 1)
        return cls.model_validate(total)

    def minus(self, other: "Totals") -> Self:
        return self.model_validate(_added(self.model_dump(), other.model_dump(), -1))


def _added(first: dict[Any, Any], second: dict[Any, Any], sign: int) -> dict[Any, Any]:
    """Adds two trees of numbers, and leaves out what comes to nothing."""
    total = dict(first)
    for name, value in second.items():
        if isinstance(value, dict):
            total[name] = _added(first.get(name, {}), value, sign)
        else:
            total[name] = first.get(name, 0) + sign * value
    return {name: value for name, value in total.items() if value}
