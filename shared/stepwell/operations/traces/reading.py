"""Reads a task's trace. The caller has checked who may see the task."""

import asyncio
from collections.abc import Sequence

from stepwell.operations.traces.spans import ShownSource, Span, Trace
from stepwell.operations.traces.timeline import Timeline
from stepwell.services.table import Table
from stepwell.tasks import conversation
from stepwell.tasks.cards import IntentEvent
from stepwell.tasks.conversation import Question
from stepwell.tasks.log import Entry
from stepwell.tasks.sources import Source
from stepwell.tasks.steps import Checkpoint
from stepwell.tasks.task import Task, partition


async def read_trace(table: Table, task: Task, *, longest_text: int) -> Trace:
    steps_at = conversation.partition(task.conversation_id), Checkpoint.prefix(task.position)
    # Events first: a checkpoint is written with its events or after them, so none is then missed.
    entries = await table.all(Entry, partition(task.id), "event#")
    question, steps = await asyncio.gather(
        table.get(Question, Question.at(task.conversation_id, task.position)),
        table.all(Checkpoint, *steps_at),
    )
    spans = Timeline(task, question.content if question else "", entries, steps).spans()
    cited = {citation.n for citation in task.answer.citations}
    intents = [entry.event for entry in entries if isinstance(entry.event, IntentEvent)]
    return Trace(
        trace_id=task.trace_id,
        task_id=task.id,
        status=task.status,
        policy_version=task.spec.policy_version,
        usage=task.usage,
        intent=intents[-1] if intents else None,
        spans=tuple(span.clipped(longest_text) for span in spans),
        sources=tuple(
            ShownSource(n=n, source=source, score=_score_of(source, spans), cited=n in cited)
            for checkpoint in steps
            for n, source in checkpoint.sources.items()
        ),
    )


def _score_of(source: Source, spans: Sequence[Span]) -> float | None:
    scores = [
        seen.score
        for span in spans
        for seen in span.evidence
        if seen.score is not None
        and seen.document_id == source.document_id
        and seen.excerpt in source.text
    ]
    return scores[-1] if scores else None
