"""What goes into a search, and what comes out."""

from collections.abc import Awaitable, Callable
from typing import Literal

from stepwell.services.records import Value

MAX_HITS = 100
MAX_QUERY_LENGTH = 10_000


class Query(Value):
    text: str
    embed_as: str | None = None
    """What to embed in its place, such as an imagined answer (HyDE). BM25 still takes `text`."""


class Hit(Value):
    """A passage of a document's current revision."""

    collection_id: str
    document_id: str
    revision: str
    path: str
    title: str
    headings: tuple[str, ...]
    text: str
    """Ends with the revision's Markdown from `start` to `end`. Only a table's header, or its
    description, can stand before that."""
    page: int | None
    start: int
    end: int
    score: float
    """From 0 to 1. It orders the hits of one search, and doesn't say that any is relevant."""
    cosine: float | None
    """To the query. None if the query wasn't embedded."""
    bm25: float | None
    """None if it wasn't among the best matches by keywords."""
    coverage: float
    """The share of the query's terms that it holds, from 0 to 1. Rare terms count for more."""

    @property
    def quote(self) -> str:
        """The part of `text` that stands in the Markdown, at `start`."""
        return self.text[len(self.text) - (self.end - self.start) :]


StageName = Literal["keywords", "vectors", "fusion", "rerank", "diversity", "merge", "widen"]


class Stage(Value):
    """One finished step of a search."""

    name: StageName
    ms: int
    detail: str
    failed: bool = False
    """If so, the search went on without it, and `detail` says why."""
    queries: tuple[str, ...] = ()
    evidence: tuple[Hit, ...] = ()
    """The first few passages as it left them, with its own scores."""


Listener = Callable[[Stage], Awaitable[None]]


class Results(Value):
    hits: tuple[Hit, ...]
    warnings: tuple[str, ...] = ()
    """What failed, if the search did without something. Fit to show to a user."""
