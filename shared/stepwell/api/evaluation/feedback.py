"""How good one answer was: its trajectory, its scores, and what its readers say and do."""

from typing import Literal, Self

from fastapi import APIRouter
from pydantic import Field, StrictBool

from stepwell.accounts.users import User
from stepwell.api.bodies import Body, Id, Name
from stepwell.api.callers import App, Caller
from stepwell.api.documents import DocumentView
from stepwell.evaluation.assessment import Assessment, Feedback, Rating, Reason, Review, Signal
from stepwell.evaluation.live.keeping import keep_answer
from stepwell.evaluation.scoring.marks import Mark, Scores
from stepwell.evaluation.trajectory import Trajectory, read_trajectory
from stepwell.services.records import Value

router = APIRouter(prefix="/api/tasks/{task_id}")


class NewFeedback(Body):
    rating: Rating
    reason: Reason | None = None
    text: str = Field("", max_length=2_000)
    shared: StrictBool = Field(False, description="Lets admins read this turn and its comments.")


class NewSignal(Body):
    kind: Literal["download"]


class ReviewedAnswer(Body):
    collection_id: Id
    title: Name
    text: str = Field(pattern=r"\S", max_length=500_000)


class AssessmentView(Value):
    """Empty for a task that hasn't ended, or that is part of an evaluation."""

    scores: Scores = Scores()
    marks: tuple[Mark, ...] = ()
    review: Review = "none"
    tool_errors: int = 0
    signals: tuple[Signal, ...] = ()
    feedback: Feedback | None = None
    """The caller's own."""

    @classmethod
    def of(cls, assessment: Assessment | None, user: User) -> Self:
        if assessment is None:
            return cls()
        own = {"scores": assessment.scores, "feedback": assessment.feedback.get(user.id)}
        return cls.model_validate(dict(assessment) | own)


@router.get("/trajectory")
async def get_trajectory(app: App, user: Caller, task_id: str) -> Trajectory:
    task, _ = await app.tasks.open(user, task_id)
    return await read_trajectory(app.core.table, task)


@router.get("/assessment")
async def get_assessment(app: App, user: Caller, task_id: str) -> AssessmentView:
    task, _ = await app.tasks.open(user, task_id)
    return AssessmentView.of(await app.evaluation.assessor.current(task), user)


@router.get("/feedback")
async def get_feedback(app: App, user: Caller, task_id: str) -> Feedback | None:
    """The caller's own, or null."""
    task, _ = await app.tasks.open(user, task_id)
    assessment = await app.evaluation.ledger.load(task.id)
    current = assessment and assessment.ended_at == task.ended_at
    return assessment.feedback.get(user.id) if assessment and current else None


@router.put("/feedback")
async def give_feedback(app: App, user: Caller, task_id: str, body: NewFeedback) -> Feedback:
    """Each reader has one for a task, and this replaces it."""
    task, _ = await app.tasks.open(user, task_id)
    feedback = Feedback(**dict(body))
    await app.evaluation.assessor.rate(user, task, feedback)
    return feedback


@router.delete("/feedback", status_code=204)
async def withdraw_feedback(app: App, user: Caller, task_id: str) -> None:
    task, _ = await app.tasks.open(user, task_id)
    await app.evaluation.assessor.rate(user, task, None)


@router.post("/signals", status_code=204)
async def note_signal(app: App, user: Caller, task_id: str, body: NewSignal) -> None:
    """Says that a reader downloaded what the task made. Edits and regenerates note themselves."""
    task, _ = await app.tasks.open(user, task_id)
    await app.evaluation.assessor.signal(task, body.kind)


@router.post("/save", status_code=202)
async def save_answer(app: App, user: Caller, task_id: str, body: ReviewedAnswer) -> DocumentView:
    """Adds the answer, as the caller has reviewed it, to a collection. Its sources are appended."""
    task, _ = await app.tasks.open(user, task_id)
    library = app.knowledge.library
    document = await keep_answer(library, user, task, body.collection_id, body.title, body.text)
    return DocumentView.of(document)
