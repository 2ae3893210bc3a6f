"""95% intervals. They say how far a figure might move on other cases of the same kind."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

from stepwell.services.records import Value

Z = 1.959964
_T_FOR_FEW = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


class Interval(Value):
    mean: float
    low: float
    high: float
    cases: int


def of_scores(scores: Sequence[float]) -> Interval:
    """Wilson's interval. It errs wide for scores between 0 and 1, and is never a bare point."""
    count, mean = len(scores), fmean(scores)
    pull = Z**2 / count
    centre = (mean + pull / 2) / (1 + pull)
    margin = Z * math.sqrt((mean * (1 - mean) + pull / 4) / count) / (1 + pull)
    return Interval(
        mean=mean,
        low=max(0, min(mean, centre - margin)),
        high=min(1, max(mean, centre + margin)),
        cases=count,
    )


def of_differences(differences: Sequence[float]) -> Interval:
    """Student's interval for the mean of paired differences."""
    count, mean = len(differences), fmean(differences)
    margin = _t(count - 1) * stdev(differences) / math.sqrt(count) if count > 1 else 2
    return Interval(mean=mean, low=max(-1, mean - margin), high=min(1, mean + margin), cases=count)


def _t(freedom: int) -> float:
    """The Cornish-Fisher series for Student's quantile is within 0.003 from five degrees on."""
    return (
        _T_FOR_FEW.get(freedom) or Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
    )
