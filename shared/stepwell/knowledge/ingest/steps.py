"""What passes between the state machine and its function."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, RootModel

from stepwell.services.records import Value


class PlanStep(Value):
    step: Literal["plan"] = "plan"
    collection_id: str
    run: str


class Lane(Value):
    step: Literal["work"] = "work"
    collection_id: str
    run: str
    jobs: tuple[str, ...]


class Step(RootModel[Annotated[PlanStep | Lane, Field(discriminator="step")]]):
    pass


class Plan(Value):
    collection_id: str
    run: str
    next: Literal["work", "wait", "done"]
    lanes: tuple[Lane, ...] = ()


@dataclass(frozen=True)
class Pace:
    lanes: int = 8
    """Workers that read and embed at once, for one collection."""
    shift_seconds: float = 10
    """After this long a worker begins nothing new, so that a wave's lanes end together."""
    waves_per_run: int = 150
    """A wave adds about 100 events at most to an execution's history, which holds 25,000."""
    outage_waits: tuple[float, ...] = (2, 8, 20)
    """Seconds before each new try. After the last, the documents fail and can be retried."""
