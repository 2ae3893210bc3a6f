"""What a viewer of a task is told. `type` is the SSE event's name, and the rest its data."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from stepwell.models.messages import Usage
from stepwell.services.records import Value
from stepwell.tasks.artifacts import ArtifactEvent
from stepwell.tasks.cards import CardEvent, IntentEvent
from stepwell.tasks.sources import Citation

Status = Literal["queued", "running", "waiting", "stopped", "completed", "failed"]


class Spent(Value):
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    estimated: bool = False

    def plus(self, usage: "Usage | Spent") -> "Spent":
        return Spent(
            input_tokens=self.input_tokens + usage.input_tokens,
            output_tokens=self.output_tokens + usage.output_tokens,
            cost=self.cost if usage.cost is None else (self.cost or 0) + usage.cost,
            estimated=self.estimated or usage.estimated,
        )


class StatusEvent(Value):
    type: Literal["status"] = "status"
    status: Status


class DeltaEvent(Value):
    type: Literal["delta"] = "delta"
    round: int
    text: str


class ReasoningEvent(Value):
    type: Literal["reasoning"] = "reasoning"
    round: int
    text: str


class ResetEvent(Value):
    type: Literal["reset"] = "reset"
    round: int


class Glimpse(Value):
    """A passage as a retrieval stage saw it."""

    document_id: str | None = None
    path: str
    excerpt: str
    score: float | None = None
    n: int | None = None


class RetrievalEvent(Value):
    type: Literal["retrieval"] = "retrieval"
    step: str
    ms: int
    detail: str = ""
    queries: tuple[str, ...] = ()
    evidence: tuple[Glimpse, ...] = ()


class ToolStartEvent(Value):
    type: Literal["tool_start"] = "tool_start"
    call_id: str
    name: str
    args: JsonValue


class ToolLogEvent(Value):
    type: Literal["tool_log"] = "tool_log"
    call_id: str
    text: str


class ToolEndEvent(Value):
    type: Literal["tool_end"] = "tool_end"
    call_id: str
    ok: bool
    output: str


class ApprovalEvent(Value):
    type: Literal["approval"] = "approval"
    call_id: str
    name: str
    args: JsonValue
    reason: str = ""


class UsageEvent(Usage):
    type: Literal["usage"] = "usage"


class DoneEvent(Value):
    type: Literal["done"] = "done"
    status: Status
    answer: str
    citations: tuple[Citation, ...]
    usage: Spent
    error: str | None
    trace_id: str


Exhibit = Annotated[CardEvent | ArtifactEvent, Field(discriminator="type")]
"""Something that a tool puts before the user, and that stays with the answer."""

Event = Annotated[
    StatusEvent
    | DeltaEvent
    | ReasoningEvent
    | ResetEvent
    | RetrievalEvent
    | ToolStartEvent
    | ToolLogEvent
    | ToolEndEvent
    | ApprovalEvent
    | IntentEvent
    | CardEvent
    | ArtifactEvent
    | UsageEvent
    | DoneEvent,
    Field(discriminator="type"),
]
