"""How experts are stored. All heads share a partition, and each expert has one for the rest."""

import unicodedata
from datetime import datetime

from pydantic import Field

from stepwell.accounts.access import Access
from stepwell.experts.definition import Definition
from stepwell.services.records import Due, Key, Record, new_id, now
from stepwell.tasks.spec import DEFAULT_EXPERT

DUE_KIND = "expert"


def partition(expert_id: str) -> str:
    return f"expert#{expert_id}"


def packs_place(expert_id: str) -> str:
    return f"experts/{expert_id}"


class Expert(Record):
    """Its name, description and questions are its newest revision's, or else its draft's."""

    id: str = Field(default_factory=new_id)
    access: Access
    name: str
    description: str = ""
    questions: tuple[str, ...] = ()
    revision: int = 0
    """The newest that was published. Until there is one, only the owner sees the expert."""
    has_draft: bool = False
    imported: dict[str, str] = Field(default_factory=dict)
    """The ids of what its folder's documents and catalogs became, to reuse at the next import."""
    updated_at: datetime = Field(default_factory=now)
    erase_at: datetime | None = None

    @staticmethod
    def at(expert_id: str) -> Key:
        return Key("experts", f"expert#{expert_id}")

    @property
    def key(self) -> Key:
        return self.at(self.id)

    @property
    def due(self) -> Due | None:
        return Due(DUE_KIND, self.id, self.erase_at) if self.erase_at else None

    @property
    def usable(self) -> bool:
        return self.revision > 0 or self.id == DEFAULT_EXPERT

    @property
    def claim(self) -> "NameClaim":
        return NameClaim(name=self.name, owner_id=self.access.owner, expert_id=self.id)


class NameClaim(Record):
    """Finds experts by name, and keeps one owner from using a name twice."""

    name: str
    owner_id: str
    expert_id: str

    @staticmethod
    def partition(name: str) -> str:
        return f"expert-name#{' '.join(unicodedata.normalize('NFKC', name).casefold().split())}"

    @property
    def key(self) -> Key:
        return Key(self.partition(self.name), f"owner#{self.owner_id}")


class Draft(Record):
    expert_id: str
    definition: Definition

    @staticmethod
    def at(expert_id: str) -> Key:
        return Key(partition(expert_id), "draft")

    @property
    def key(self) -> Key:
        return self.at(self.expert_id)


class Revision(Record):
    """Written once."""

    expert_id: str
    number: int
    definition: Definition
    published_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(expert_id: str, number: int) -> Key:
        return Key(partition(expert_id), f"revision#{number:06}")

    @property
    def key(self) -> Key:
        return self.at(self.expert_id, self.number)


def default_expert() -> Expert:
    """It is never stored. Nobody owns it, and everyone may use it."""
    return Expert(id=DEFAULT_EXPERT, name=DEFAULT_EXPERT, access=Access(owner="", everyone=True))
