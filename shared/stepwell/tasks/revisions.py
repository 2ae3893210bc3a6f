"""A note that what is known of an ended task has changed: its outcome, score or feedback."""

from datetime import datetime, timedelta

from stepwell.services.records import Due, Key, Record, now
from stepwell.services.writes import Put
from stepwell.tasks.task import partition

DUE_KIND = "revised"
HEAD_START = timedelta(seconds=5)
"""The worker that ends a task acts on the note itself. `tick` only follows it up."""


class Revised(Record):
    task_id: str
    due_at: datetime

    @staticmethod
    def at(task_id: str) -> Key:
        return Key(partition(task_id), "revised")

    @property
    def key(self) -> Key:
        return self.at(self.task_id)

    @property
    def due(self) -> Due:
        return Due(DUE_KIND, self.task_id, self.due_at)


def noting_revision(task_id: str) -> Put:
    """For the transaction that makes the change, so that no crash can hide it from the reports."""
    return Put(Revised(task_id=task_id, due_at=now() + HEAD_START), overwrite=True)
