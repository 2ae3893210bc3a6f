"""Turns a task's events and checkpoints into spans. Pure: the same records give the same ids."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from stepwell.operations.traces.spans import Span, SpanKind
from stepwell.services.records import derived_id
from stepwell.tasks.events import (
    RetrievalEvent,
    StatusEvent,
    ToolEndEvent,
    ToolStartEvent,
    UsageEvent,
)
from stepwell.tasks.log import Entry, preparer_label
from stepwell.tasks.steps import CallEnded, Checkpoint, Interrupted, Prepared, Replied
from stepwell.tasks.task import Task

WAITS: dict[str, SpanKind] = {"queued": "queue", "waiting": "approval"}
SIDE_BY_SIDE = ("keywords", "vectors")
"""These stages begin together, and are both reported when the slower one ends."""


class Timeline:
    def __init__(
        self, task: Task, question: str, entries: Sequence[Entry], steps: Sequence[Checkpoint]
    ) -> None:
        self._task = task
        self._question = question
        self._entries = entries
        self._steps = steps
        self._root_id = self._id("task")
        self._end = max([task.created_at, *(entry.at for entry in entries)])
        self._preparations = list(self._prepared())
        self._tool_calls = self._tools()
        self._holders = {span.id for span in (*self._preparations, *self._tool_calls)}

    def spans(self) -> list[Span]:
        spans = [*self._waits(), *self._preparations, *self._tool_calls, *self._stages()]
        spans = sorted([*spans, *self._model_calls()], key=lambda span: span.started_at)
        return list(_depth_first(self._root(), spans))

    def _root(self) -> Span:
        task = self._task
        return Span(
            id=self._root_id,
            parent_id=None,
            kind="task",
            name=task.spec.expert,
            started_at=task.created_at,
            ended_at=self._end,
            status="error" if task.error else "ok" if task.status == "completed" else "unfinished",
            error=task.error,
            input=self._question,
            output=task.answer.text,
        )

    def _waits(self) -> Iterator[Span]:
        changes = [(e, e.event.status) for e in self._entries if isinstance(e.event, StatusEvent)]
        for (entry, status), (following, _) in pairwise(changes):
            if status in WAITS:
                yield Span(
                    id=self._id("event", entry.id),
                    parent_id=self._root_id,
                    kind=WAITS[status],
                    name=status,
                    started_at=entry.at,
                    ended_at=max(entry.at, following.at),  # Two machines' clocks can differ.
                )

    def _prepared(self) -> Iterator[Span]:
        for checkpoint in self._steps:
            if isinstance(step := checkpoint.step, Prepared):
                label, end = preparer_label(step.name), checkpoint.created_at
                # Its checkpoint may have waited for another write, and be a little late.
                heard = [entry.at for entry in self._entries if entry.within == label]
                yield Span(
                    id=self._id("step", label),
                    parent_id=self._root_id,
                    kind="prepare",
                    name=step.name,
                    started_at=min([_before(end, step.ms), *heard]),
                    ended_at=end,
                    input=self._question,
                    output=step.text,
                )

    def _stages(self) -> list[Span]:
        spans: list[Span] = []
        latest: dict[str | None, int] = {}
        for entry in self._entries:
            if not isinstance(stage := entry.event, RetrievalEvent):
                continue
            spans.append(
                Span(
                    id=self._id("event", entry.id),
                    parent_id=self._parent_of(entry),
                    kind="retrieval",
                    name=stage.step,
                    started_at=_before(entry.at, stage.ms),
                    ended_at=entry.at,
                    input="\n".join(stage.queries),
                    output=stage.detail,
                    evidence=stage.evidence,
                )
            )
            other = latest.get(entry.within)
            if other is not None and (spans[other].name, stage.step) == SIDE_BY_SIDE:
                start = min(spans[other].started_at, spans[-1].started_at)
                spans[other], spans[-1] = _moved(spans[other], start), _moved(spans[-1], start)
            latest[entry.within] = len(spans) - 1
        return spans

    def _tools(self) -> list[Span]:
        """A call that a crash made start again is one span, from its first start."""
        spans: dict[str, Span] = {}
        for entry in self._entries:
            match entry.event:
                case ToolStartEvent(call_id=call_id) as call if call_id not in spans:
                    spans[call_id] = Span(
                        id=self._id("step", call_id),
                        parent_id=self._root_id,
                        kind="tool",
                        name=call.name,
                        started_at=entry.at,
                        ended_at=self._end,
                        status="unfinished",
                        input=json.dumps(call.args, ensure_ascii=False),
                        call_id=call_id,
                    )
                case ToolEndEvent(call_id=call_id, ok=ok, output=output):
                    outcome = {"output": output} if ok else {"error": output}
                    ending = {"ended_at": entry.at, "status": "ok" if ok else "error"}
                    spans[call_id] = spans[call_id].model_copy(update=outcome | ending)
        return list(spans.values())

    def _model_calls(self) -> list[Span]:
        calls = [
            Span(
                id=self._id("event", entry.id),
                parent_id=self._parent_of(entry),
                kind="model",
                name=usage.role,
                started_at=_before(entry.at, usage.ms),
                ended_at=entry.at,
                usage=usage,
            )
            for entry in self._entries
            if isinstance(usage := entry.event, UsageEvent)
        ]
        tries = [call for call in calls if call.name == "chat" and call.parent_id == self._root_id]
        return [call for call in calls if call not in tries] + list(self._rounds(tries))

    def _rounds(self, tries: list[Span]) -> Iterator[Span]:
        """A round's checkpoint follows its last try. Any earlier try broke, or lost its worker."""
        news = [self._question]
        for checkpoint in self._steps:
            match step := checkpoint.step:
                case Prepared(text=text) if text:
                    news.insert(-1, text)
                case CallEnded(result=result):
                    news.append(result.content)
                case Replied() | Interrupted():
                    made = [call for call in tries if call.ended_at <= checkpoint.created_at]
                    tries = tries[len(made) :]
                    asked = {"round": step.round, "input": "\n\n".join(news)}
                    for call in made:
                        outcome = _outcome(step) if call is made[-1] else _LOST
                        yield call.model_copy(update=asked | outcome)
                    news = [] if isinstance(step, Replied) else news
        yield from (call.model_copy(update={"status": "unfinished"}) for call in tries)

    def _parent_of(self, entry: Entry) -> str:
        """A preparer that found nothing has no checkpoint, and so no span."""
        holder = self._id("step", entry.within or "")
        return holder if holder in self._holders else self._root_id

    def _id(self, *parts: str | int) -> str:
        return derived_id(self._task.id, *map(str, parts))[:16]


_LOST = {"status": "error", "error": "This try gave no usable reply, so the round began again."}


def _outcome(step: Replied | Interrupted) -> dict[str, str]:
    if isinstance(step, Interrupted):
        return {"status": "unfinished", "output": step.text}
    calls = [f"{call.name}({call.arguments})" for call in step.message.calls]
    return {"output": "\n".join(filter(None, [step.message.content, *calls]))}


def _before(moment: datetime, ms: int) -> datetime:
    return moment - timedelta(milliseconds=ms)


def _moved(span: Span, start: datetime) -> Span:
    end = start + (span.ended_at - span.started_at)
    return span.model_copy(update={"started_at": start, "ended_at": end})


def _depth_first(root: Span, spans: Sequence[Span]) -> Iterator[Span]:
    yield root
    for span in spans:
        if span.parent_id == root.id:
            yield span
            yield from (child for child in spans if child.parent_id == span.id)
