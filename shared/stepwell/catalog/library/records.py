"""What the table holds of a catalog. Its rows are one file in S3, which the record names."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from stepwell.accounts.access import Access, Right
from stepwell.accounts.users import User
from stepwell.catalog.tables.columns import Column, Correction
from stepwell.catalog.tables.items import Item
from stepwell.errors import NotFound
from stepwell.models.embedders import Embedder
from stepwell.services.records import Key, Record, Value, new_id, now

if TYPE_CHECKING:
    from stepwell.catalog.tables.rows import Rows

Status = Literal["indexing", "ready", "failed"]

EXTRACTION_KEPT = timedelta(days=1)


def partition(catalog_id: str) -> str:
    return f"catalog#{catalog_id}"


def folder_of(catalog_id: str) -> str:
    return f"catalogs/{catalog_id}/"


def file_key(catalog_id: str, file_id: str) -> str:
    return f"{folder_of(catalog_id)}files/{file_id}"


def text_key(catalog_id: str, file_id: str) -> str:
    """Where a datasheet's text is, once it has been read."""
    return f"{file_key(catalog_id, file_id)}.md"


class Report(Value):
    """What the last import did."""

    filename: str
    added: int
    changed: int
    removed: int
    notes: tuple[str, ...] = ()


class PhotoSearch(Value):
    embedder: Embedder
    """It must put images and text in one space."""
    threshold: float = Field(default=0.8, ge=0, le=1)
    """A match whose cosine is lower is weak. What suits depends on the model."""


class Gallery(Value):
    """The vectors of a catalog's items."""

    blob: str
    embedder: Embedder
    size: int


class Catalog(Record):
    id: str = Field(default_factory=new_id)
    name: str
    description: str = ""
    access: Access
    key_column: str | None = None
    corrections: dict[str, Correction] = Field(default_factory=dict)

    version: int = 0
    snapshot: str | None = None
    columns: tuple[Column, ...] = ()
    row_count: int = 0
    edited: bool = False
    """Whether it holds work by hand, which no file would bring back."""

    importing: bool = False
    error: str | None = None
    report: Report | None = None

    photo_search: PhotoSearch | None = None
    gallery: Gallery | None = None
    tending: bool = False
    """Whether pictures or datasheets are still being copied, read or embedded."""
    picture_problem: str | None = None

    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(catalog_id: str) -> Key:
        return Key("catalogs", f"catalog#{catalog_id}")

    @property
    def key(self) -> Key:
        return self.at(self.id)

    @property
    def status(self) -> Status:
        return "indexing" if self.importing else "failed" if self.error else "ready"

    def columns_for(self, user: User, columns: tuple[Column, ...]) -> list[Column]:
        """Only those who may edit see a hidden column."""
        may_edit = self.access.right_of(user.id) >= Right.WRITE
        return [column for column in columns if may_edit or column.role != "hidden"]

    def item_id(self, number: int) -> str:
        """Short enough for a model to copy, and distinct among a conversation's catalogs."""
        return f"{self.id[-5:]}-{number}"

    def item_number(self, item_id: str) -> int | None:
        prefix, _, digits = item_id.partition("-")
        is_own = prefix == self.id[-5:] and digits.isdecimal() and len(digits) < 12
        return int(digits) if is_own else None


def item_in(catalog: Catalog, rows: "Rows", item_id: str) -> Item:
    number = catalog.item_number(item_id)
    if (item := rows.item(number) if number else None) is None:
        raise NotFound("item")
    return item


class Extraction(Record):
    """An item that a model read from a PDF. It joins the catalog only once a person saves it."""

    catalog_id: str
    id: str = Field(default_factory=new_id)
    filename: str
    blob: str
    status: Status = "indexing"
    error: str | None = None
    values: dict[str, str] = Field(default_factory=dict)
    doubtful: tuple[str, ...] = ()
    """The columns whose values the PDF doesn't hold word for word."""
    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(catalog_id: str, extraction_id: str) -> Key:
        return Key(partition(catalog_id), f"extraction#{extraction_id}")

    @property
    def key(self) -> Key:
        return self.at(self.catalog_id, self.id)

    @property
    def expires(self) -> datetime:
        return self.created_at + EXTRACTION_KEPT
