"""Which of a task's scores are reported."""

from stepwell.evaluation.assessment import Assessment


def scores_of(assessment: Assessment) -> dict[str, float]:
    """Rules alone give an overall score mostly to failures, so only a judged task's is kept."""
    scores = assessment.scores
    overall = {"overall": scores.score} if assessment.judged and scores.score is not None else {}
    return dict([*overall.items(), *scores.dimensions.items(), *scores.metrics.items()])
