"""How skills are stored. Each user's share one partition, with that user's switches."""

from datetime import datetime

from pydantic import Field

from stepwell.accounts.access import Access
from stepwell.experts.packing.packs import Pack
from stepwell.services.records import Key, Listing, Record, Value, now

BUILTIN = "builtin"
"""The owner of the skills that come with Stepwell."""
SHARED = "shared-skills"


def partition(user_id: str) -> str:
    return f"skills#{user_id}"


def changes(user_id: str) -> Key:
    """A counter that rises with each write to the user's partition."""
    return Key(partition(user_id), "changes")


class Edition(Value):
    """One version of a skill: what a prompt needs of it, and where the rest is."""

    name: str
    description: str
    pack: Pack | None
    """A built-in skill has none: its files come with the package."""


class Skill(Record):
    access: Access
    edition: Edition
    updated_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(owner_id: str, name: str) -> Key:
        return Key(partition(owner_id), f"skill#{name}")

    @staticmethod
    def key_of(skill_id: str) -> Key:
        owner_id, _, name = skill_id.rpartition(".")
        return Skill.at(owner_id, name)

    @property
    def id(self) -> str:
        return f"{self.access.owner}.{self.name}"

    @property
    def name(self) -> str:
        return self.edition.name

    @property
    def key(self) -> Key:
        return self.at(self.access.owner, self.name)

    @property
    def listing(self) -> Listing | None:
        shared = self.access.everyone or self.access.readers
        return Listing(SHARED, self.id) if shared else None


class Switch(Record):
    """Whether one user wants a skill offered to the default expert."""

    user_id: str
    skill_id: str
    on: bool

    @property
    def key(self) -> Key:
        return Key(partition(self.user_id), f"switch#{self.skill_id}")
