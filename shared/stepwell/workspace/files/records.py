"""A folder's records. They share one partition, and their bytes one prefix in S3."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from stepwell.errors import TooLarge
from stepwell.services.records import Due, Key, Record, Value, new_id, now

MAX_FILE_BYTES = 200_000_000
KEPT_IN_TRASH = timedelta(days=30)
TRASH_DUE = "trash"

AGENT = "agent"
SANDBOX = "sandbox"
"""With `AGENT`, the authors that aren't users."""

ABSENT = "absent"
"""The tag to expect of a file that must not exist yet."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"A file can have {MAX_FILE_BYTES // 10**6} MB at most.")


@dataclass(frozen=True)
class Place:
    """The keys of one folder."""

    id: str

    @property
    def partition(self) -> str:
        return f"files#{self.id}"

    @property
    def changes(self) -> Key:
        return Key(self.partition, "changes")

    def entry(self, path: str) -> Key:
        return Key(self.partition, f"entry#{path}")

    def version(self, file_id: str, number: int) -> Key:
        return Key(self.partition, f"version#{file_id}#{number:08}")

    def trashed(self, file_id: str) -> Key:
        return Key(self.partition, f"trash#{file_id}")

    def blob(self, tag: str) -> str:
        return f"files/{self.id}/{tag}"

    def upload(self, upload_id: str) -> str:
        """The bucket drops what is left under `uploads/` after a week."""
        return f"uploads/{self.id}/{upload_id}"


class Content(Value):
    """Bytes in S3, which never change."""

    tag: str
    """Names the bytes, and so one version of one file."""
    size: int
    sha256: str


class Version(Record):
    folder_id: str
    file_id: str
    number: int
    content: Content
    author: str
    """A user's id, `AGENT` or `SANDBOX`."""
    created_at: datetime = Field(default_factory=now)

    @property
    def key(self) -> Key:
        return Place(self.folder_id).version(self.file_id, self.number)


class Entry(Record):
    """A file or a folder, at its present path."""

    folder_id: str
    path: str
    id: str = Field(default_factory=new_id)
    """It stays the same through a move."""
    version: int = 0
    content: Content | None = None
    """Of the latest version. A folder has none."""
    author: str
    updated_at: datetime = Field(default_factory=now)

    @property
    def key(self) -> Key:
        return Place(self.folder_id).entry(self.path)

    @property
    def kind(self) -> Literal["file", "folder"]:
        return "file" if self.content else "folder"

    @property
    def tag(self) -> str:
        return self.content.tag if self.content else ""

    @property
    def size(self) -> int:
        return self.content.size if self.content else 0

    def holds(self, data: bytes) -> bool:
        return self.content is not None and self.content.sha256 == hashlib.sha256(data).hexdigest()

    def moved_to(self, path: str) -> "Entry":
        return Entry.model_validate(self.model_dump() | {"path": path})


class Trashed(Record):
    """A deleted file. It keeps its versions, and can be brought back for a while."""

    entry: Entry
    purge_at: datetime = Field(default_factory=lambda: now() + KEPT_IN_TRASH)

    @property
    def key(self) -> Key:
        return Place(self.entry.folder_id).trashed(self.entry.id)

    @property
    def due(self) -> Due:
        return Due(TRASH_DUE, f"{self.entry.folder_id}/{self.entry.id}", self.purge_at, lease=False)
