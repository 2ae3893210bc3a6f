"""The evidence of a task, numbered once by the server, and the citations that point to it."""

from collections.abc import Iterable
from typing import Literal

from stepwell.services.records import Value

Kind = Literal["document", "web", "item"]


class Source(Value):
    """A passage that the model was shown."""

    kind: Kind = "document"
    document_id: str | None = None
    revision: str | None = None
    path: str
    """The document's path, the page's URL, or the catalog item's id."""
    title: str = ""
    text: str
    page: int | None = None
    start: int | None = None
    end: int | None = None
    """Where the passage lies in the revision's Markdown."""


class Citation(Value):
    n: int
    kind: Kind = "document"
    document_id: str | None = None
    revision: str | None = None
    path: str
    title: str = ""
    """Of a catalog's item, whose path is only an id."""
    quote: str
    page: int | None = None
    start: int | None = None
    end: int | None = None
    """Where the quote lies in the revision's Markdown."""


class Answer(Value):
    text: str = ""
    citations: tuple[Citation, ...] = ()


class Evidence:
    """Gives each source one number for the whole task, however many searches find it."""

    def __init__(self, recorded: Iterable[tuple[int, Source]] = ()) -> None:
        self.sources = dict(recorded)
        self._numbers = {source: n for n, source in self.sources.items()}

    def number(self, source: Source) -> int:
        if source not in self._numbers:
            n = len(self.sources) + 1
            self._numbers[source], self.sources[n] = n, source
        return self._numbers[source]
