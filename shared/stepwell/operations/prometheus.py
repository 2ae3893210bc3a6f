"""The all-time totals in Prometheus's format. They come from the table, so any worker can serve."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from stepwell.accounts.budgets import Standing
from stepwell.accounts.spending import UNITS
from stepwell.operations.metrics import share_used
from stepwell.operations.rollups.totals import BOUNDS_MS, SCORE_UNITS, Histogram, Totals

# A series that first appears at 1 hides that first event from `increase()`.
NO_ENDINGS = {"completed": 0, "failed": 0, "stopped": 0}


@dataclass(frozen=True)
class Exposition(Collector):
    totals: Totals
    budget: Standing
    overdue_tasks: int

    def text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        yield from self._work()
        yield from self._spending()
        yield from self._opinions()

    def _work(self) -> Iterator[Metric]:
        totals = self.totals
        yield CounterMetricFamily("stepwell_tasks", "Live tasks that have ended.", totals.tasks)
        yield _counter("runs", "Runs that have ended.", "status", NO_ENDINGS | totals.endings)
        calls = {"ok": totals.tool_calls - totals.tool_errors, "error": totals.tool_errors}
        yield _counter("tool_calls", "Tool calls that have ended.", "status", calls)
        yield _histogram("first_output", "From a message to the first output.", totals.first_output)
        yield _histogram("task", "From a message to its whole answer.", totals.task_time)
        yield GaugeMetricFamily(
            "stepwell_stuck_tasks", "Tasks whose worker has gone silent.", self.overdue_tasks
        )

    def _spending(self) -> Iterator[Metric]:
        uses = self.totals.models.items()
        for name, about, values in (
            ("model_calls", "Tasks' model calls.", {m: use.calls for m, use in uses}),
            ("input_tokens", "Tokens read.", {m: use.input_tokens for m, use in uses}),
            ("output_tokens", "Tokens written.", {m: use.output_tokens for m, use in uses}),
        ):
            yield _counter(name, about, "model", values)
        costs = {model: use.cost / UNITS for model, use in uses}
        yield _counter("cost", "In the instance's currency.", "model", costs)
        yield GaugeMetricFamily(
            "stepwell_month_spent", "All spending on models this month.", self.budget.spent
        )
        if self.budget.limit:
            yield GaugeMetricFamily(
                "stepwell_budget_used_ratio", "Of this month's budget.", share_used(self.budget)
            )

    def _opinions(self) -> Iterator[Metric]:
        """Gauges, since people take feedback back and the judge revises scores."""
        totals, scores = self.totals, self.totals.scores.items()
        yield _gauge("feedback", "Thumbs.", "rating", {"up": 0, "down": 0} | totals.ratings)
        yield _gauge("signals", "Implicit feedback.", "kind", totals.signals)
        yield _gauge("scored_tasks", "Tasks scored.", "name", {n: s.count for n, s in scores})
        points = {name: score.total / SCORE_UNITS for name, score in scores}
        yield _gauge("score_points", "Their scores, added up.", "name", points)


def _counter(name: str, about: str, label: str, values: Mapping[str, float]) -> Metric:
    return _filled(CounterMetricFamily(f"stepwell_{name}", about, labels=[label]), values)


def _gauge(name: str, about: str, label: str, values: Mapping[str, float]) -> Metric:
    return _filled(GaugeMetricFamily(f"stepwell_{name}", about, labels=[label]), values)


def _filled(family: CounterMetricFamily | GaugeMetricFamily, values: Mapping[str, float]) -> Metric:
    for label, value in values.items():
        family.add_metric([label], value)
    return family


def _histogram(name: str, about: str, histogram: Histogram) -> Metric:
    bounds = [*(str(ms / 1000) for ms in BOUNDS_MS[:-1]), "+Inf"]
    counts = accumulate(histogram.counts.get(ms, 0) for ms in BOUNDS_MS)
    buckets = list(zip(bounds, counts, strict=True))
    return HistogramMetricFamily(
        f"stepwell_{name}_seconds", about, buckets, sum_value=histogram.total_ms / 1000
    )
