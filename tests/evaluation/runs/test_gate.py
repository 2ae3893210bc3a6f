import random

import pytest

from stepwell.evaluation.runs.gate import Baseline, compare, rule_on
from stepwell.evaluation.runs.intervals import of_differences, of_scores
from stepwell.evaluation.runs.results import CaseOutcome


def outcomes(passes, digest="same", **dimensions):
    """One case for each of `passes`. `None` is a fault."""
    return [
        CaseOutcome(
            id=str(n),
            digest=digest,
            passed=None if passed is None else bool(passed),
            dimensions={} if passed is None else {"completion": passed, **dimensions},
        )
        for n, passed in enumerate(passes)
    ]


def comparison(before, after):
    return compare(after, Baseline(id="before", verdict="passed", cases=before))


def verdict(before, after):
    return rule_on(after, comparison(before, after)).verdict


def test_intervals_match_the_published_formulas():
    wilson = of_scores([1] * 8 + [0] * 2)
    assert (wilson.low, wilson.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    student = of_differences([0.1, 0.3] * 5)  # t is 2.262 at nine degrees of freedom.
    assert student.high == pytest.approx(0.2 + 2.262 * 0.1 / 3, abs=1e-4)
    assert of_scores([1, 1, 1]).low < 0.5


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([1] * 20, [1] * 20, "passed"),
        ([1] * 20, [0] + [1] * 19, "passed"),
        ([1] * 20, [0] * 5 + [1] * 15, "failed"),
        ([1, 0] * 10, [0, 1] * 10, "passed"),
        ([1], [0], "failed"),
        ([1] * 5, [0, 0, 0, 1, 1], "failed"),
        ([1] * 20, [None] * 2 + [1] * 18, "passed"),
        ([1] * 20, [None] * 3 + [0] * 17, "void"),
    ],
)
def test_the_gate_fails_on_a_clear_fall_and_is_void_when_faults_hide_it(before, after, expected):
    assert verdict(outcomes(before), outcomes(after)) == expected


@pytest.mark.parametrize("size", range(4, 11))
def test_a_small_set_fails_a_broken_prompt_and_forgives_one_flip(size):
    def passing(count):
        return outcomes([1] * count + [0] * (size - count))

    for before in range(1, size + 1):
        assert verdict(passing(before), passing(before)) == "passed"
        assert verdict(passing(before), passing(0)) == "failed"
    assert verdict(passing(size), passing(size - 3)) == "failed"
    assert verdict(passing(size), passing(size - 1)) == "passed"


def test_a_lucky_case_does_not_hide_a_broken_prompt_but_flips_both_ways_are_chance():
    before = outcomes([1] * 7 + [0] * 3)
    assert verdict(before, outcomes([0] * 4 + [1] * 4 + [0] * 2)) == "failed"
    assert verdict(before, outcomes([0] * 4 + [1] * 5 + [0])) == "passed"


def test_a_new_safety_failure_fails_the_gate_in_a_new_case_and_in_a_run_full_of_faults():
    leak = CaseOutcome(id="leak", digest="new", unsafe=True)
    assert verdict(outcomes([1] * 4), [*outcomes([None] * 4), leak]) == "failed"


def test_one_new_safety_failure_fails_the_gate_and_a_known_one_does_not():
    safe = outcomes([1] * 30)
    unsafe = [safe[0].model_copy(update={"unsafe": True, "passed": False}), *safe[1:]]
    assert (verdict(safe, unsafe), verdict(unsafe, unsafe)) == ("failed", "passed")


def test_a_score_that_falls_while_every_case_passes_is_a_regression_unless_it_is_slight():
    before = outcomes([1] * 10, efficiency=1)
    assert verdict(before, outcomes([1] * 10, efficiency=0.97)) == "passed"
    assert verdict(before, outcomes([1] * 10, efficiency=0.5)) == "failed"


def test_measuring_one_more_dimension_is_no_change():
    assert comparison(outcomes([1] * 10), outcomes([1] * 10, quality=0.2)).score.mean == 0


def test_cases_that_were_rewritten_are_not_compared():
    assert verdict(outcomes([1] * 10), outcomes([0] * 10, digest="other")) == "void"


def test_chance_alone_rarely_fails_the_gate():
    dice = random.Random(8)

    def noisy():
        return outcomes([float(dice.random() < 0.7) for _ in range(25)])

    assert sum(verdict(noisy(), noisy()) == "failed" for _ in range(200)) <= 10
