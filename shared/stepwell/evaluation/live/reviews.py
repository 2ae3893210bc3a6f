"""The judge's review of a live task. It runs in the evaluate function, within a daily budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from stepwell.errors import NotFound, OverBudget
from stepwell.evaluation.assessment import Assessment, Review
from stepwell.evaluation.live.ledger import Ledger
from stepwell.evaluation.live.sampling import PAYER, load_settings, spent_today
from stepwell.evaluation.scoring.dossier import Dossiers
from stepwell.evaluation.scoring.judge import Hearing
from stepwell.evaluation.scoring.marks import Mark
from stepwell.evaluation.trajectory import read_trajectory
from stepwell.models.errors import ModelError
from stepwell.models.gateway import Models, UsageListener
from stepwell.models.messages import Usage
from stepwell.services.records import Value, now
from stepwell.services.table import Table
from stepwell.services.telemetry import log
from stepwell.services.workflows import Workflow
from stepwell.services.writes import Add, Put, Refused
from stepwell.tasks.task import Task

PATIENCE = timedelta(minutes=16)
MAX_STARTS = 3


class ReviewTask(Value):
    """What an execution that reviews one task starts with."""

    task_id: str


@dataclass(frozen=True)
class Reviews:
    table: Table
    workflow: Workflow
    ledger: Ledger
    dossiers: Dossiers
    models_for: Callable[[str, UsageListener], Models]

    async def take_up(self, task_id: str, by: datetime) -> None:
        assessment = await self.ledger.load(task_id)
        if assessment is None or assessment.due is None or assessment.due.at > by:
            return
        if assessment.reviews_started >= MAX_STARTS:
            await self._record(task_id, "failed")
            return
        assessment.reviews_started += 1
        assessment.review_at = now() + PATIENCE
        await self.table.write(Put(assessment))
        name = f"review-{task_id}-{assessment.reviews_started}"
        await self.workflow.start(name, ReviewTask(task_id=task_id))

    async def review(self, task_id: str) -> None:
        assessment = await self.ledger.load(task_id)
        task = await self.table.get(Task, Task.at(task_id))
        if task is None or assessment is None or assessment.review != "due":
            return
        try:
            await self._record(task_id, "done", await self._hear(task))
        except OverBudget:
            await self._record(task_id, "over_budget")
        except ModelError:
            log.warning("A review failed", task_id=task_id, exc_info=True)
            await self._record(task_id, "failed")
        except NotFound:
            log.info("A task was deleted before its review", task_id=task_id)

    async def _hear(self, task: Task) -> list[Mark]:
        """The most that it can take is held first, so reviews at once can't overrun the budget."""
        used: list[Usage] = []
        models, today = self.models_for(PAYER, used.append), spent_today()
        trajectory = await read_trajectory(self.table, task)
        hearing = Hearing(await self.dossiers.compile(task, trajectory, models))
        ceiling = (await load_settings(self.table)).daily_tokens
        try:
            await self.table.write(Add(today, hearing.tokens, ceiling))
        except Refused:
            raise OverBudget("The day's budget for reviews is spent.") from None
        try:
            return await hearing.marks(models)
        finally:
            spent = sum(usage.input_tokens + usage.output_tokens for usage in used)
            await self.table.write(Add(today, spent - hearing.tokens))

    async def _record(self, task_id: str, outcome: Review, marks: Sequence[Mark] = ()) -> None:
        def edit(assessment: Assessment) -> None:
            if assessment.review == "due":
                assessment.review, assessment.marks = outcome, (*assessment.marks, *marks)

        await self.ledger.change(task_id, edit)
