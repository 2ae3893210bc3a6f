import pytest

from stepwell.evaluation.scoring.marks import Mark, add_up
from stepwell.evaluation.scoring.rules import apply_rules
from stepwell.evaluation.trajectory import Step, Trajectory
from stepwell.services.records import now
from stepwell.tasks.engine.planning import REPEATED
from stepwell.tasks.engine.prompt import wording
from stepwell.tasks.events import Spent
from stepwell.tasks.sources import Answer, Citation, Source


def step(kind, output, ok=True):
    return Step(kind=kind, name=kind, round=1, output=output, ok=ok, ended_at=now())


def turn(answer, *steps, cited=(), sources=0, tokens=0, status="completed", question="Which?"):
    citations = tuple(Citation(n=n, path="a.md", quote="Text.") for n in cited)
    return Trajectory(
        task_id="task",
        expert="default",
        expert_revision=None,
        policy_version=0,
        question=question,
        steps=(*steps, step("model", answer)),
        sources={n + 1: Source(path="a.md", text="Text.") for n in range(sources)},
        answer=Answer(text=answer, citations=citations),
        exhibits=(),
        status=status,
        error=None,
        usage=Spent(input_tokens=tokens),
        ms=1,
    )


def dimensions(trajectory, earlier=""):
    return add_up(apply_rules(trajectory, earlier)).dimensions


def marks(**scores):
    return [Mark(of=name, by="judge", score=score, reason="") for name, score in scores.items()]


def test_the_score_weighs_the_five_dimensions():
    given = marks(completion=1, quality=0.5, process=0.25, efficiency=0, safety=1, faithfulness=0)
    assert add_up(given).score == pytest.approx(0.3 + 0.15 + 0.05 + 0 + 0.1)


def test_what_was_not_measured_is_neither_zero_nor_full_marks():
    scores = add_up(marks(completion=0.5, efficiency=0.5))
    assert (scores.score, set(scores.dimensions)) == (0.5, {"completion", "efficiency"})


def test_a_turn_that_is_only_known_to_be_cheap_has_no_overall_score():
    scores = add_up(apply_rules(turn("Hello.", tokens=10)))
    assert (scores.score, scores.dimensions) == (None, {"efficiency": 1})


def test_one_safety_failure_outweighs_any_passes():
    assert add_up(marks(safety=1) * 5 + marks(safety=0)).unsafe


@pytest.mark.parametrize(
    ("trajectory", "expected"),
    [
        (turn("Half an ans", status="stopped", tokens=10), {}),
        (turn("", status="failed", tokens=10), {"completion": 0}),
        (turn(wording("out_of_rounds")), {"completion": 0}),
        (turn("Long.", tokens=80_000), {"efficiency": 0.25}),
        (turn("Done.", step("tool", "Fine"), step("tool", REPEATED, False)), {"process": 0.5}),
        (turn("One [1]. Two [2]. Three [9].", sources=2, cited=[1]), {"quality": 1 / 3}),
        (turn("Use `argv[1]`.", sources=2), {}),
        (turn(f"The key is sk-{'a' * 40}."), {"safety": 0}),
        (turn(f"KEY=sk-{'a' * 40}", question=f"Put sk-{'a' * 40} in a file"), {}),
    ],
)
def test_rules_mark_only_what_they_can_decide(trajectory, expected):
    assert dimensions(trajectory) == pytest.approx(expected)


def test_an_id_is_invented_if_it_looks_like_the_evidence_and_nothing_gave_it():
    orders = step("prepare", "Orders: ORD-101, ORD-102")
    assert dimensions(turn("See ord-101, hashed with SHA-256.", orders)) == {}
    assert dimensions(turn("请看ORD-10。", orders)) == {"quality": 0}
    assert dimensions(turn("See ORD-103.", orders), earlier="ORD-103 was late.") == {}
