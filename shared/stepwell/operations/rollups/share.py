"""One task's share of the totals. Pure: it can be worked out again at any time."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from stepwell.accounts.spending import units
from stepwell.evaluation.assessment import Assessment
from stepwell.operations.rollups.totals import SCORE_UNITS, Histogram, ModelUse, ScoreSum, Totals
from stepwell.operations.scores import scores_of
from stepwell.tasks.events import DoneEvent, StatusEvent, ToolEndEvent, UsageEvent
from stepwell.tasks.log import Entry

OUTPUT = ("delta", "reasoning", "tool_start", "approval")


def share_of(entries: Sequence[Entry], assessment: Assessment | None) -> Totals:
    events = [entry.event for entry in entries]
    endings = [e.status for e in events if isinstance(e, DoneEvent) and e.status != "waiting"]
    if not endings:
        return Totals()
    results = [event.ok for event in events if isinstance(event, ToolEndEvent)]
    spoke = next((n for n, event in enumerate(events, 1) if event.type in OUTPUT), None)
    run = Totals(
        outcomes={endings[-1]: 1},
        endings=Counter(endings),
        tool_calls=len(results),
        tool_errors=results.count(False),
        first_output=Histogram.of(_working_ms(entries[:spoke]) if spoke else None),
        task_time=Histogram.of(_working_ms(entries) if endings[-1] == "completed" else None),
    )
    calls = [_spent(event) for event in events if isinstance(event, UsageEvent)]
    return Totals.sum([run, *calls, _opinions(assessment) if assessment else Totals()])


def _working_ms(entries: Sequence[Entry]) -> int:
    """The time that these events span, less any in which the task waited for a person."""
    total, working = timedelta(), True
    for entry, following in pairwise(entries):
        if isinstance(entry.event, StatusEvent):
            working = entry.event.status in ("queued", "running")
        if working:
            total += following.at - entry.at
    return max(0, round(total / timedelta(milliseconds=1)))


def _spent(usage: UsageEvent) -> Totals:
    use = ModelUse(
        calls=1,
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cost=units(usage.cost or 0),
        unpriced_calls=int(usage.cost is None),
    )
    return Totals(models={usage.model: use})


def _opinions(assessment: Assessment) -> Totals:
    feedback = assessment.feedback.values()
    return Totals(
        ratings=Counter(given.rating for given in feedback),
        complaints=Counter(g.reason for g in feedback if g.rating == "down" and g.reason),
        signals=Counter(assessment.signals),
        scores={
            name: ScoreSum(count=1, total=round(score * SCORE_UNITS))
            for name, score in scores_of(assessment).items()
        },
    )
