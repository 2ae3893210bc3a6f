"""A task's scores and feedback, as GenAI evaluation results."""

from stepwell.evaluation.assessment import Assessment
from stepwell.operations.scores import scores_of
from stepwell.services.records import Value


class Verdict(Value):
    name: str
    value: float
    label: str | None = None
    explanation: str = ""
    """It may quote the conversation, so it is content."""


def verdicts_of(assessment: Assessment) -> tuple[Verdict, ...]:
    scores = [
        Verdict(
            name=name,
            value=score,
            explanation="\n".join(m.reason for m in assessment.marks if m.of == name),
        )
        for name, score in scores_of(assessment).items()
    ]
    thumbs = [
        Verdict(
            name="feedback",
            value=float(given.rating == "up"),
            label=given.reason or given.rating,
            explanation=given.text,
        )
        for given in assessment.feedback.values()
    ]
    signals = [Verdict(name=signal, value=1) for signal in assessment.signals]
    return (*scores, *thumbs, *signals)
