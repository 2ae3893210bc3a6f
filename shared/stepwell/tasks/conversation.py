"""A conversation's records. They share one partition with its tasks' checkpoints."""

from datetime import datetime

from pydantic import Field

from stepwell.accounts.access import Access
from stepwell.models.messages import Image
from stepwell.services.records import Due, Key, Listing, Record, new_id, now
from stepwell.tasks.spec import DEFAULT_EXPERT, Attachments


def partition(conversation_id: str) -> str:
    return f"conversation#{conversation_id}"


class Conversation(Record):
    id: str = Field(default_factory=new_id)
    access: Access
    title: str = ""
    expert: str = DEFAULT_EXPERT
    attachments: Attachments = Attachments()
    turns: int = 0
    line: list[str] = Field(default_factory=list)
    """The tasks that haven't ended, oldest first. Only the first may run."""
    replaced: list[tuple[int, int]] = Field(default_factory=list)
    """Ranges of turns that an edit or a regenerate set aside. They stay stored."""
    created_at: datetime = Field(default_factory=now)
    updated_at: datetime = Field(default_factory=now)
    erase_at: datetime | None = None

    @staticmethod
    def at(conversation_id: str) -> Key:
        return Key(partition(conversation_id), "conversation")

    @property
    def key(self) -> Key:
        return self.at(self.id)

    @property
    def due(self) -> Due | None:
        return Due("conversation", self.id, self.erase_at) if self.erase_at else None

    def shows(self, position: int) -> bool:
        return not any(first <= position <= last for first, last in self.replaced)

    def replace_from(self, position: int) -> None:
        self.replaced = [span for span in self.replaced if span[0] < position]
        self.replaced.append((position, self.turns))

    def seats(self) -> list["Seat"]:
        return [
            Seat(conversation_id=self.id, user_id=member, updated_at=self.updated_at)
            for member in self.access.members
        ]


class Seat(Record):
    """Puts a conversation in one member's list."""

    conversation_id: str
    user_id: str
    updated_at: datetime

    @property
    def key(self) -> Key:
        return Key(partition(self.conversation_id), f"seat#{self.user_id}")

    @property
    def listing(self) -> Listing:
        return Listing(f"conversations#{self.user_id}", f"{self.updated_at.timestamp():017.6f}")


class Question(Record):
    """The message that starts a turn."""

    conversation_id: str
    position: int
    task_id: str
    author_id: str
    content: str
    image_count: int = 0
    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(conversation_id: str, position: int) -> Key:
        return Key(partition(conversation_id), f"question#{position:08}")

    @property
    def key(self) -> Key:
        return self.at(self.conversation_id, self.position)

    @property
    def listing(self) -> Listing:
        return Listing(f"questions#{self.author_id}", f"{self.created_at.timestamp():017.6f}")


class Pictures(Record):
    """A question's images, kept apart so that listing questions doesn't load them."""

    conversation_id: str
    position: int
    images: tuple[Image, ...]

    @staticmethod
    def at(conversation_id: str, position: int) -> Key:
        return Key(partition(conversation_id), f"pictures#{position:08}")

    @property
    def key(self) -> Key:
        return self.at(self.conversation_id, self.position)


class Summary(Record):
    """Stands in the prompt for all turns up to `through`, once they no longer fit."""

    conversation_id: str
    through: int
    text: str

    @property
    def key(self) -> Key:
        return Key(partition(self.conversation_id), f"summary#{self.through:08}")
