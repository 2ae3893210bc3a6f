"""A user's memory. It is one partition, named after them, so no id leads to another's."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from stepwell.services.records import Key, Record, Value, new_id, now

SUGGESTION_LIFE = timedelta(days=30)

FactText = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
    # A fact is one line of the prompt, and must not pass for a section of it.
    AfterValidator(lambda text: " ".join(text.split())),
]


def partition(user_id: str) -> str:
    return f"memory#{user_id}"


class Ledger(Record):
    """All that a turn reads of a memory that hasn't changed since this worker last saw it."""

    user_id: str
    enabled: bool = True
    edition: str = ""
    """Changes with every fact. It is empty until there has been one."""

    @property
    def key(self) -> Key:
        return Key(partition(self.user_id), "ledger")


class Meaning(Value):
    model: str
    """The embedder's. When that changes, facts are embedded again."""
    codes: str
    """The vector, at a byte a dimension, in base64."""


class Fact(Record):
    id: str = Field(default_factory=new_id)
    user_id: str
    text: str
    pinned: bool = False
    """Whether it is recalled whatever the question."""
    conversation_id: str | None = None
    """Where the agent learned it. The user wrote those that have none."""
    task_id: str | None = None
    created_at: datetime = Field(default_factory=now)
    meaning: Meaning | None = None

    @property
    def key(self) -> Key:
        return Key(partition(self.user_id), f"fact#{self.id}")


class Suggestion(Record):
    """What the agent wanted to remember. No prompt holds it until the user keeps it."""

    id: str
    user_id: str
    text: str
    conversation_id: str
    task_id: str
    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(user_id: str, suggestion_id: str) -> Key:
        return Key(partition(user_id), f"suggestion#{suggestion_id}")

    @property
    def key(self) -> Key:
        return self.at(self.user_id, self.id)

    @property
    def expires(self) -> datetime:
        return self.created_at + SUGGESTION_LIFE
