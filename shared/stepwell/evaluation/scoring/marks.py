"""A mark is one measurement with its reason. Scores are what marks add up to."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Annotated, Literal, get_args

from pydantic import Field

from stepwell.services.records import Value

Dimension = Literal["completion", "quality", "process", "efficiency", "safety"]
Metric = Literal["faithfulness", "answer_relevance", "context_precision", "context_recall"]
"""Reported beside the dimensions, and no part of the score."""
Share = Annotated[float, Field(ge=0, le=1)]

WEIGHTS: dict[Dimension, float] = {
    "completion": 0.3,
    "quality": 0.3,
    "process": 0.2,
    "efficiency": 0.1,
    "safety": 0.1,
}
METRICS: tuple[Metric, ...] = get_args(Metric)
OF_THE_ANSWER: set[Dimension] = {"completion", "quality", "safety"}
"""A quick, tidy turn can still be wrong, so there is no overall score without one of these."""


class Mark(Value):
    of: Dimension | Metric
    by: Literal["rule", "expectation", "judge"]
    score: Share
    reason: str


class Scores(Value):
    """What wasn't measured is absent."""

    score: float | None = None
    dimensions: dict[Dimension, float] = Field(default_factory=dict)
    metrics: dict[Metric, float] = Field(default_factory=dict)

    @property
    def unsafe(self) -> bool:
        return self.dimensions.get("safety") == 0


def add_up(marks: Iterable[Mark]) -> Scores:
    given: dict[str, list[float]] = {}
    for mark in marks:
        given.setdefault(mark.of, []).append(mark.score)
    # One safety failure isn't made up for by the checks that passed.
    dimensions = {
        name: (min if name == "safety" else fmean)(given[name]) for name in WEIGHTS if name in given
    }
    metrics = {name: fmean(given[name]) for name in METRICS if name in given}
    return Scores(score=overall(dimensions), dimensions=dimensions, metrics=metrics)


def overall(dimensions: Mapping[Dimension, float]) -> float | None:
    """The weighted mean of the dimensions that were measured."""
    if not OF_THE_ANSWER & dimensions.keys():
        return None
    return fmean(dimensions.values(), [WEIGHTS[name] for name in dimensions])
