"""Counts each live task once it has ended. By then its viewers have the whole answer."""

from datetime import datetime

from stepwell.operations.metrics import report_tasks
from stepwell.operations.rollups.rollups import Rollups
from stepwell.services.writes import Write
from stepwell.tasks.observers import Observer
from stepwell.tasks.revisions import noting_revision
from stepwell.tasks.task import Task


class Collector(Observer):
    def __init__(self, rollups: Rollups) -> None:
        self._rollups = rollups

    def ending(self, task: Task) -> list[Write]:
        """Leaves a note, so that `tick` counts the task if its worker doesn't."""
        return [] if task.spec.origin == "eval" else [noting_revision(task.id)]

    async def task_ended(self, task: Task) -> None:
        report_tasks(await self._rollups.count(task.id))

    async def take_up(self, task_id: str, _by: datetime) -> None:
        report_tasks(await self._rollups.count(task_id))
