"""For admins: feedback, candidates for gold sets, and how the judge reviews live tasks."""

from fastapi import APIRouter
from pydantic import Field

from stepwell.api.bodies import Body, Id
from stepwell.api.callers import Admin, App
from stepwell.evaluation.assessment import Queue
from stepwell.evaluation.gold.cases import Expectations, GoldCase, Label
from stepwell.evaluation.live.ledger import Agreement
from stepwell.evaluation.live.sampling import (
    ReviewSettings,
    load_settings,
    save_settings,
    spent_today,
)
from stepwell.evaluation.live.triage import Promotion, QueuedTask
from stepwell.services.records import Page, Value

router = APIRouter(prefix="/api/reviews")


class ReviewStanding(Value):
    settings: ReviewSettings
    tokens_today: int
    small_judge: bool
    agreement: Agreement


class CandidateApproval(Body):
    gold_set_id: Id
    expect: Expectations
    category: Label = "regression"
    question: str | None = Field(None, pattern=r"\S", description="In place of the author's words.")
    with_passages: bool = Field(True, description="Keep what was found as the case's documents.")


@router.get("")
async def get_review_standing(app: App, admin: Admin) -> ReviewStanding:
    table, models = app.core.table, app.core.models_for(admin.id)
    return ReviewStanding(
        settings=await load_settings(table),
        tokens_today=await table.tally(spent_today()),
        small_judge=await models.serves("judge") and (await models.profile("judge")).small,
        agreement=await app.evaluation.ledger.agreement(),
    )


@router.put("/settings")
async def set_review_settings(app: App, _: Admin, body: ReviewSettings) -> ReviewSettings:
    await save_settings(app.core.table, body)
    return body


@router.get("/{queue}")
async def list_queue(
    app: App, _: Admin, queue: Queue, cursor: str | None = None
) -> Page[QueuedTask]:
    return await app.evaluation.triage.page(queue, cursor)


@router.post("/candidates/{task_id}/approve", status_code=201)
async def approve_candidate(app: App, _: Admin, task_id: str, body: CandidateApproval) -> GoldCase:
    return await app.evaluation.triage.promote(task_id, Promotion(**dict(body)))


@router.delete("/candidates/{task_id}", status_code=204)
async def dismiss_candidate(app: App, _: Admin, task_id: str) -> None:
    await app.evaluation.triage.dismiss(task_id)
