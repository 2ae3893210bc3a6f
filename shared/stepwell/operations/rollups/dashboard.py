"""The totals of a recent period, as people read them."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Literal, Self

from stepwell.accounts.spending import UNITS
from stepwell.operations.rollups.rollups import Grain, Rollups, start_of
from stepwell.operations.rollups.totals import SCORE_UNITS, Histogram, Totals
from stepwell.services.records import Value, now

Period = Literal["24h", "7d", "30d", "90d"]


class Latency(Value):
    p50: int | None
    p95: int | None

    @classmethod
    def of(cls, histogram: Histogram) -> Self:
        return cls(p50=histogram.quantile(0.5), p95=histogram.quantile(0.95))


class ModelRow(Value):
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float
    unpriced_calls: int
    """These are left out of the cost."""


class MeanScore(Value):
    mean: float
    count: int


class Figures(Value):
    start: datetime
    tasks: int
    outcomes: dict[str, int]
    failed_runs: int
    """Every failure, even one whose task was then resumed."""
    tool_calls: int
    tool_errors: int
    tokens: int
    cost: float
    models: list[ModelRow]
    first_output_ms: Latency
    task_ms: Latency
    thumbs_up: int
    thumbs_down: int
    complaints: dict[str, int]
    signals: dict[str, int]
    scores: dict[str, MeanScore]

    @classmethod
    def of(cls, start: datetime, totals: Totals) -> Self:
        models = [
            ModelRow.model_validate(dict(use) | {"model": model, "cost": use.cost / UNITS})
            for model, use in totals.models.items()
        ]
        return cls(
            start=start,
            tasks=totals.tasks,
            outcomes=totals.outcomes,
            failed_runs=totals.endings.get("failed", 0),
            tool_calls=totals.tool_calls,
            tool_errors=totals.tool_errors,
            tokens=totals.tokens,
            cost=totals.cost / UNITS,
            models=sorted(models, key=lambda row: (-row.cost, -row.calls)),
            first_output_ms=Latency.of(totals.first_output),
            task_ms=Latency.of(totals.task_time),
            thumbs_up=totals.ratings.get("up", 0),
            thumbs_down=totals.ratings.get("down", 0),
            complaints=totals.complaints,
            signals=totals.signals,
            scores={
                name: MeanScore(mean=score.total / score.count / SCORE_UNITS, count=score.count)
                for name, score in totals.scores.items()
            },
        )


class Dashboard(Value):
    currency: str
    total: Figures
    points: list[Figures]
    """One for each hour or UTC day, oldest first, the quiet ones too."""


async def dashboard(rollups: Rollups, period: Period, currency: str) -> Dashboard:
    grain: Grain = "hour" if period.endswith("h") else "day"
    step = timedelta(hours=1 if grain == "hour" else 24)
    latest = start_of(grain, now())
    starts = [latest - step * back for back in reversed(range(int(period[:-1])))]
    shards = defaultdict(list)
    for rollup in await rollups.since(grain, starts[0]):
        shards[rollup.start].append(rollup.totals)
    totals = {start: Totals.sum(shards[start]) for start in starts}
    return Dashboard(
        currency=currency,
        total=Figures.of(starts[0], Totals.sum(totals.values())),
        points=[Figures.of(*point) for point in totals.items()],
    )
