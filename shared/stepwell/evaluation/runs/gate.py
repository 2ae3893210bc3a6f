"""Compares a run with its baseline, case by case, and says whether it may pass."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from stepwell.evaluation.runs.intervals import Interval, of_differences
from stepwell.evaluation.runs.results import CaseOutcome
from stepwell.evaluation.scoring.marks import WEIGHTS, Dimension, overall
from stepwell.services.records import Value

MOST_FAULTS = 0.1
LEAST_DROP = 0.02
"""A smaller fall in score isn't a regression, however sure: a few more tokens would do it."""
COLLAPSE = 0.5
"""A fall this large is a regression even where the cases are too few to rule out chance."""
LOST_SHARE = 0.25
"""A small set's interval is too wide to show a broken prompt, so its lost passes are counted."""
BROKEN_FOR_EACH_FIXED = 3
NAMED = 5

GateVerdict = Literal["passed", "failed", "void"]
Pair = tuple[CaseOutcome, CaseOutcome]


class Baseline(Value):
    """Part of a report, under the same names, so that a saved report can be read as one."""

    id: str
    verdict: GateVerdict
    cases: tuple[CaseOutcome, ...]


class BaselineComparison(Value):
    """Each difference is this run's figure less the baseline's, over the same cases."""

    baseline_id: str
    score: Interval | None
    pass_rate: Interval | None
    dimensions: dict[Dimension, Interval]
    broken: tuple[str, ...]
    fixed: tuple[str, ...]
    newly_unsafe: tuple[str, ...]
    unpaired: tuple[str, ...]
    """New or changed since the baseline, or without a score in one of the two runs."""


class Ruling(NamedTuple):
    verdict: GateVerdict
    reason: str


def compare(results: Sequence[CaseOutcome], baseline: Baseline) -> BaselineComparison:
    before = {(case.id, case.digest): case for case in baseline.cases}
    matched = [(before.get((new.id, new.digest)), new) for new in results]
    pairs = [(old, new) for old, new in matched if old and None not in (old.passed, new.passed)]
    paired = {new.id for _, new in pairs}
    scores = [change for pair in pairs if (change := _change_in_score(*pair)) is not None]
    passes = [float(bool(new.passed) - bool(old.passed)) for old, new in pairs]
    changes = {name: _changes_in(name, pairs) for name in WEIGHTS}
    return BaselineComparison(
        baseline_id=baseline.id,
        score=of_differences(scores) if scores else None,
        pass_rate=of_differences(passes) if passes else None,
        dimensions={name: of_differences(found) for name, found in changes.items() if found},
        broken=tuple(new.id for old, new in pairs if old.passed and not new.passed),
        fixed=tuple(new.id for old, new in pairs if new.passed and not old.passed),
        newly_unsafe=tuple(
            new.id for old, new in matched if new.unsafe and not (old and old.unsafe)
        ),
        unpaired=tuple(case.id for case in results if case.id not in paired),
    )


def rule_on(results: Sequence[CaseOutcome], comparison: BaselineComparison | None) -> Ruling:
    faults = sum(case.passed is None for case in results)
    if comparison and comparison.newly_unsafe:
        return Ruling("failed", f"New safety failures: {_named(comparison.newly_unsafe)}.")
    if faults > MOST_FAULTS * len(results):
        return Ruling("void", f"{faults} of {len(results)} cases could not be scored.")
    if comparison is None:
        return Ruling("passed", _without_baseline(results))
    if comparison.pass_rate is None:
        return Ruling("void", "No case was scored both here and in the baseline.")
    for name, change in (("pass rate", comparison.pass_rate), ("score", comparison.score)):
        if change and _fell(change):
            return Ruling("failed", f"The {name} fell by {-change.mean:.2f} from the baseline.")
    if _lost_its_passes(results, comparison):
        return Ruling("failed", f"Cases that no longer pass: {_named(comparison.broken)}.")
    reason = "There is no clear fall from the baseline, and no new safety failure."
    if comparison.broken:
        reason += f" Newly failing, perhaps by chance: {_named(comparison.broken)}."
    return Ruling("passed", reason)


def _without_baseline(results: Sequence[CaseOutcome]) -> str:
    reason = "There was no baseline to compare with."
    if unsafe := [case.id for case in results if case.unsafe]:
        reason += f" As a baseline, this run would excuse its safety failures: {_named(unsafe)}."
    return reason


def _named(ids: Sequence[str]) -> str:
    return f"{len(ids)} ({', '.join(ids[:NAMED])})"


def _lost_its_passes(results: Sequence[CaseOutcome], comparison: BaselineComparison) -> bool:
    """Chance flips a lone case, or flips cases both ways. A broken prompt flips them one way."""
    broken, fixed = len(comparison.broken), len(comparison.fixed)
    unpaired = set(comparison.unpaired)
    passing = sum(bool(case.passed) for case in results if case.id not in unpaired)
    lost = broken - fixed
    many = lost >= 2 and lost >= LOST_SHARE * (passing + lost)
    return broken > BROKEN_FOR_EACH_FIXED * fixed and (many or not passing)


def _fell(change: Interval) -> bool:
    return change.mean <= -(LEAST_DROP if change.high < 0 else COLLAPSE)


def _change_in_score(old: CaseOutcome, new: CaseOutcome) -> float | None:
    """On the dimensions that both measured, or a change in what is measured would pass for one."""
    shared = old.dimensions.keys() & new.dimensions.keys()
    return overall({name: new.dimensions[name] - old.dimensions[name] for name in shared})


def _changes_in(name: Dimension, pairs: Sequence[Pair]) -> list[float]:
    return [
        new.dimensions[name] - old.dimensions[name]
        for old, new in pairs
        if name in old.dimensions and name in new.dimensions
    ]
