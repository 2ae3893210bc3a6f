"""Checkpoints: one appended record for each thing that a task must never do twice."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from stepwell.models.messages import AssistantMessage, ToolMessage
from stepwell.services.records import Key, Record, Value, now
from stepwell.tasks.conversation import partition
from stepwell.tasks.events import Exhibit
from stepwell.tasks.sources import Source


class Prepared(Value):
    kind: Literal["prepared"] = "prepared"
    name: str
    text: str
    data: JsonValue = None
    skips: tuple[str, ...] = ()
    ms: int = 0


class Replied(Value):
    kind: Literal["replied"] = "replied"
    round: int
    message: AssistantMessage


class Interrupted(Value):
    """What a round had streamed when it was stopped or failed. A resume starts the round again."""

    kind: Literal["interrupted"] = "interrupted"
    round: int
    text: str


class CallBegun(Value):
    """A call that isn't safe to repeat is about to run."""

    kind: Literal["call_begun"] = "call_begun"
    call_id: str


class CallEnded(Value):
    kind: Literal["call_ended"] = "call_ended"
    result: ToolMessage
    exhibits: tuple[Exhibit, ...] = ()


Step = Annotated[
    Prepared | Replied | Interrupted | CallBegun | CallEnded, Field(discriminator="kind")
]


class Checkpoint(Record):
    conversation_id: str
    position: int
    number: int
    step: Step
    sources: dict[int, Source] = Field(default_factory=dict)
    """The evidence that was numbered since the checkpoint before."""
    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def prefix(position: int) -> str:
        return f"step#{position:08}#"

    @property
    def key(self) -> Key:
        return Key(partition(self.conversation_id), f"{self.prefix(self.position)}{self.number:06}")
