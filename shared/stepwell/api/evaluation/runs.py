"""Runs of gold cases, and their reports."""

from datetime import datetime
from typing import Annotated, Literal, Self

from fastapi import APIRouter
from pydantic import Field, model_validator

from stepwell.accounts.access import require_admin
from stepwell.api.bodies import Body, Id, Name
from stepwell.api.callers import App, Caller
from stepwell.evaluation.gold.cases import MAX_CASES, GoldCase
from stepwell.evaluation.runs.gate import Baseline
from stepwell.evaluation.runs.records import Run
from stepwell.evaluation.runs.report import RunReport
from stepwell.evaluation.runs.results import CaseResult
from stepwell.evaluation.runs.runs import Order
from stepwell.services.records import Page, Value
from stepwell.tasks.spec import DEFAULT_EXPERT, Attachments

router = APIRouter(prefix="/api")


class NewEvaluation(Body):
    cases: Annotated[tuple[GoldCase, ...], Field(max_length=MAX_CASES)] | None = None
    gold_set_id: Id | None = Field(None, description="For admins, in place of `cases`.")
    name: Name | None = None
    expert: Name | None = None
    policy_version: int | None = Field(None, ge=0, description="If absent, the live one.")
    collections: tuple[Id, ...] = Field((), max_length=10)
    catalogs: tuple[Id, ...] = Field((), max_length=10)
    baseline: Baseline | None = Field(None, description="A gold set brings its own.")
    judge_all: bool = Field(False, description="Also judge the cases that have no rubric.")
    timeout: float | None = Field(None, ge=1, le=3600, description="Seconds for each answer.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.cases is None) == (self.gold_set_id is None):
            raise ValueError("Give either `cases` or `gold_set_id`.")
        if self.gold_set_id and self.baseline:
            raise ValueError("A stored gold set is held to its own baseline.")
        return self


class EvaluationView(Value):
    id: str
    name: str
    status: Literal["running", "stopping", "ended"]
    expert: str
    expert_revision: int | None
    policy_version: int
    gold_set_id: str | None
    total: int
    done: int
    created_at: datetime
    ended_at: datetime | None
    has_tasks: bool
    """Whether its cases' tasks can still be opened."""
    report: RunReport | None

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(
            **dict(run) | dict(run.spec) | {"expert": run.expert_name},
            status="ended" if run.report else "stopping" if run.stop_requested else "running",
            done=run.cursor.done,
            has_tasks=run.due is not None,
        )


@router.post("/evaluations", status_code=202)
async def start_evaluation(app: App, user: Caller, body: NewEvaluation) -> EvaluationView:
    """The cases run as the caller, on the caller's budget."""
    feature = app.evaluation
    name, expert, cases, baseline = "Evaluation", DEFAULT_EXPERT, body.cases or (), body.baseline
    if body.gold_set_id:
        require_admin(user)
        gold = await feature.sets.get(body.gold_set_id)
        name, expert = gold.name, gold.expert
        cases, baseline = await feature.sets.cases(gold.id), await feature.baselines.of(gold)
    order = Order(
        name=body.name or name,
        cases=cases,
        expert=body.expert or expert,
        policy_version=body.policy_version,
        attachments=Attachments(collections=body.collections, catalogs=body.catalogs),
        baseline=baseline,
        gold_set_id=body.gold_set_id,
        judge_all=body.judge_all,
        timeout=body.timeout,
    )
    return EvaluationView.of(await feature.runs.start(user, order))


@router.get("/evaluations")
async def list_evaluations(
    app: App, user: Caller, cursor: str | None = None
) -> Page[EvaluationView]:
    page = await app.evaluation.runs.page(user, cursor)
    return Page(items=[EvaluationView.of(run) for run in page.items], next=page.next)


@router.get("/evaluations/{run_id}")
async def get_evaluation(app: App, user: Caller, run_id: str) -> EvaluationView:
    return EvaluationView.of(await app.evaluation.runs.get(user, run_id))


@router.get("/evaluations/{run_id}/cases")
async def list_case_results(
    app: App, user: Caller, run_id: str, cursor: str | None = None
) -> Page[CaseResult]:
    runs = app.evaluation.runs
    return await runs.results(await runs.get(user, run_id), cursor)


@router.post("/evaluations/{run_id}/stop", status_code=202)
async def stop_evaluation(app: App, user: Caller, run_id: str) -> EvaluationView:
    return EvaluationView.of(await app.evaluation.runs.stop(user, run_id))


@router.delete("/evaluations/{run_id}", status_code=204)
async def delete_evaluation(app: App, user: Caller, run_id: str) -> None:
    await app.evaluation.runs.delete(user, run_id)
