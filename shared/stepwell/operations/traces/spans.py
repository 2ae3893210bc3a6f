"""What a trace is made of."""

from datetime import datetime
from typing import Literal, Self

from stepwell.models.messages import Usage
from stepwell.services.records import Value
from stepwell.tasks.cards import IntentEvent
from stepwell.tasks.events import Glimpse, Spent, Status
from stepwell.tasks.sources import Source

SpanKind = Literal["task", "queue", "approval", "prepare", "retrieval", "model", "tool"]
SpanStatus = Literal["ok", "error", "unfinished"]


class Span(Value):
    id: str
    parent_id: str | None
    kind: SpanKind
    name: str
    started_at: datetime
    ended_at: datetime
    status: SpanStatus = "ok"
    error: str | None = None
    input: str = ""
    output: str = ""
    usage: Usage | None = None
    round: int | None = None
    """Set if this call was one of the agent's own rounds."""
    call_id: str | None = None
    evidence: tuple[Glimpse, ...] = ()

    def clipped(self, length: int) -> Self:
        texts = {"input": self.input, "output": self.output, "error": self.error}
        cut = {k: f"{text[:length]}…" for k, text in texts.items() if text and len(text) > length}
        return self.model_copy(update=cut)


class ShownSource(Value):
    n: int
    source: Source
    score: float | None
    """Its last score in retrieval, if it was among the first few of a stage."""
    cited: bool


class Trace(Value):
    trace_id: str
    task_id: str
    status: Status
    policy_version: int
    usage: Spent
    intent: IntentEvent | None
    spans: tuple[Span, ...]
    """The task's own first, and each one's children right after it, in order of time."""
    sources: tuple[ShownSource, ...]
