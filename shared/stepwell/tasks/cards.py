"""What a viewer is shown of a catalog: the intent that was read, and cards."""

from typing import Annotated, Literal

from pydantic import Field, FiniteFloat, StrictBool, StringConstraints

from stepwell.services.records import Value

Op = Literal["=", "!=", "<", "<=", ">", ">=", "contains", "in"]
Words = Annotated[str, StringConstraints(max_length=500)]
Operand = StrictBool | int | FiniteFloat | Words
Route = Literal["filter", "items", "documents", "clarify", "none"]


class Constraint(Value):
    column: Words
    op: Op
    value: Operand | Annotated[tuple[Operand, ...], Field(max_length=1000)] | None


class Budget(Value):
    min: FiniteFloat | None = None
    max: FiniteFloat | None = None


class Slots(Value):
    """What a message asks of a catalog."""

    kind: Literal["recommend", "compare", "lookup", "faq", "small_talk"]
    catalog: Words | None = None
    category: Words | None = None
    budget: Budget | None = None
    constraints: tuple[Constraint, ...] = Field(default=(), max_length=20)
    preferences: tuple[Words, ...] = Field(default=(), max_length=20)
    items: tuple[Words, ...] = Field(default=(), max_length=10)
    order_by: Words | None = None
    clarify: Words | None = None


class IntentEvent(Slots):
    type: Literal["intent"] = "intent"
    route: Route
    from_profile: tuple[str, ...] = ()
    """The slots that the user's profile filled, since the message left them empty."""
    ms: int = 0


class CardField(Value):
    name: str
    text: str


class CardItem(Value):
    """A stored row as it was when the card was shown."""

    id: str
    title: str
    price: str | None = None
    link: str | None = None
    image: str | None = None
    """The id of a file of the catalog."""
    fields: tuple[CardField, ...] = ()
    misses: tuple[str, ...] = ()
    """The stated constraints that it breaks."""


class CardEvent(Value):
    type: Literal["card"] = "card"
    kind: Literal["item", "comparison"]
    catalog_id: str
    items: tuple[CardItem, ...]
