"""What the user asked for in this turn. It is recorded once, so the model can't relax it."""

from stepwell.catalog.advice.stock import Entry
from stepwell.errors import Invalid
from stepwell.services.records import Value
from stepwell.tasks.cards import Constraint, IntentEvent, Route
from stepwell.tasks.turn import Turn

NAME = "catalog"


class Terms(Value):
    intent: IntentEvent | None = None
    catalog_id: str | None = None
    stated: tuple[Constraint, ...] = ()
    """From the user's words. What the profile adds is a default, and no item breaks it."""
    photo_unsure: bool = False

    @classmethod
    def of(cls, turn: Turn) -> "Terms":
        step = turn.transcript.prepared.get(NAME)
        return cls.model_validate(step.data) if step and step.data else cls()

    @property
    def route(self) -> Route | None:
        return self.intent.route if self.intent else None

    def misses(self, entry: Entry) -> list[str]:
        if entry.stock.catalog.id != self.catalog_id:
            return []
        try:
            return entry.stock.select(self.stated).misses(entry.item)
        except Invalid:  # A column has changed since the turn began.
            return []
