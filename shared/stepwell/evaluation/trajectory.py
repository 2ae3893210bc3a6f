"""What happened in a task. It is read from the checkpoints, and is stored nowhere else."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from pydantic import JsonValue

from stepwell.errors import NotFound
from stepwell.services.records import Value
from stepwell.services.table import Table
from stepwell.tasks.conversation import Question, partition
from stepwell.tasks.events import Exhibit, Spent, Status
from stepwell.tasks.sources import Answer, Source
from stepwell.tasks.steps import CallEnded, Checkpoint, Prepared, Replied
from stepwell.tasks.task import Task


class Step(Value):
    kind: Literal["prepare", "model", "tool"]
    name: str
    round: int
    call_id: str | None = None
    input: str = ""
    """A tool's arguments, as the model wrote them."""
    output: str
    ok: bool = True
    data: JsonValue = None
    ended_at: datetime


class Trajectory(Value):
    task_id: str
    expert: str
    expert_revision: int | None
    policy_version: int
    question: str
    steps: tuple[Step, ...]
    sources: dict[int, Source]
    answer: Answer
    exhibits: tuple[Exhibit, ...]
    status: Status
    error: str | None
    usage: Spent
    ms: int | None
    """From its first step to its end, any wait for an approval included."""

    @property
    def calls(self) -> list[Step]:
        return [step for step in self.steps if step.kind == "tool"]

    @property
    def draft(self) -> str:
        """The answer as the model wrote it, before its citations were checked."""
        return next((step.output for step in reversed(self.steps) if step.kind == "model"), "")

    def prepared(self, name: str) -> Step | None:
        return next((s for s in self.steps if (s.kind, s.name) == ("prepare", name)), None)


async def read_trajectory(table: Table, task: Task) -> Trajectory:
    """With no access check."""
    question, checkpoints = await asyncio.gather(
        table.get(Question, Question.at(task.conversation_id, task.position)),
        table.all(Checkpoint, partition(task.conversation_id), Checkpoint.prefix(task.position)),
    )
    if question is None:
        raise NotFound("task")
    took = task.ended_at - task.started_at if task.ended_at and task.started_at else None
    return Trajectory(
        task_id=task.id,
        expert=task.spec.expert,
        expert_revision=task.spec.expert_revision,
        policy_version=task.spec.policy_version,
        question=question.content,
        steps=tuple(_steps(checkpoints)),
        sources={n: source for each in checkpoints for n, source in each.sources.items()},
        answer=task.answer,
        exhibits=task.exhibits,
        status=task.status,
        error=task.error,
        usage=task.usage,
        ms=None if took is None else round(took.total_seconds() * 1000),
    )


def _steps(checkpoints: Sequence[Checkpoint]) -> Iterator[Step]:
    replies = [each.step for each in checkpoints if isinstance(each.step, Replied)]
    calls = {call.id: (reply.round, call) for reply in replies for call in reply.message.calls}
    for checkpoint in checkpoints:
        at = checkpoint.created_at
        match checkpoint.step:
            case Prepared(name=name, text=text, data=data):
                yield Step(kind="prepare", name=name, round=0, output=text, data=data, ended_at=at)
            case Replied(round=number, message=reply):
                yield Step(
                    kind="model", name="chat", round=number, output=reply.content, ended_at=at
                )
            case CallEnded(result=result):
                number, call = calls[result.call_id]
                yield Step(
                    kind="tool",
                    name=call.name,
                    round=number,
                    call_id=call.id,
                    input=call.arguments,
                    output=result.content,
                    ok=result.ok,
                    ended_at=at,
                )
