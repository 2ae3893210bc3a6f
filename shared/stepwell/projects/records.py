"""A project's records. Its board shares its partition."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from stepwell.accounts.access import Access
from stepwell.services.records import Due, Key, Record, new_id, now

DUE_KIND = "project"

MemberRole = Literal["owner", "editor", "viewer"]
ItemStatus = Literal["todo", "doing", "blocked", "done"]
ItemTitle = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
ItemNotes = Annotated[str, StringConstraints(max_length=5_000)]


def partition(project_id: str) -> str:
    return f"project#{project_id}"


class Project(Record):
    id: str = Field(default_factory=new_id)
    name: str
    description: str = ""
    instructions: str = ""
    access: Access
    collections: tuple[str, ...] = ()
    created_at: datetime = Field(default_factory=now)
    erase_at: datetime | None = None

    @staticmethod
    def at(project_id: str) -> Key:
        return Key(partition(project_id), "project")

    @property
    def key(self) -> Key:
        return self.at(self.id)

    @property
    def due(self) -> Due | None:
        return Due(DUE_KIND, self.id, self.erase_at) if self.erase_at else None

    @property
    def roles(self) -> dict[str, MemberRole]:
        """By user, the owner first."""
        roles: dict[str, MemberRole] = {self.access.owner: "owner"}
        roles |= dict.fromkeys(self.access.writers, "editor")
        roles |= dict.fromkeys(self.access.readers, "viewer")
        return roles

    def heir_of(self, user_id: str) -> str:
        """Who keeps this user's conversations: they do if they may write, and else the owner."""
        return self.access.led_by(user_id).owner

    def give(self, user_id: str, role: MemberRole | None) -> None:
        """`None` takes the user out. An owner who makes another one stays as an editor."""
        roles = {**self.roles, user_id: role}
        owner = self.access.owner
        if role == "owner" and user_id != owner:
            roles[owner], owner = "editor", user_id
        self.access = Access(
            owner=owner,
            writers=tuple(member for member, held in roles.items() if held == "editor"),
            readers=tuple(member for member, held in roles.items() if held == "viewer"),
        )


class Membership(Record):
    """Puts a project in one member's list. It grants nothing."""

    user_id: str
    project_id: str

    @staticmethod
    def at(user_id: str, project_id: str) -> Key:
        return Key(f"projects#{user_id}", f"project#{project_id}")

    @property
    def key(self) -> Key:
        return self.at(self.user_id, self.project_id)


class Numbering(Record):
    """The last number given to a work item. None is used twice."""

    project_id: str
    last: int = 0

    @property
    def key(self) -> Key:
        return Key(partition(self.project_id), "numbering")


class WorkItem(Record):
    project_id: str
    number: int
    title: str
    notes: str = ""
    status: ItemStatus = "todo"
    assignee_id: str | None = None
    due_on: date | None = None
    updated_by: str
    updated_at: datetime = Field(default_factory=now)
    conversation_id: str | None = None
    """Where the last change was made, if the agent made it."""

    @staticmethod
    def at(project_id: str, number: int) -> Key:
        return Key(partition(project_id), f"item#{number:08}")

    @property
    def key(self) -> Key:
        return self.at(self.project_id, self.number)
