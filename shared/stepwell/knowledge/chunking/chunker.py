"""Cutting a document into chunks along its sections, tables and pages."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from stepwell.knowledge.chunking import tables
from stepwell.knowledge.chunking.outline import Heading, Table, outline
from stepwell.knowledge.chunking.sizing import SENTENCE_END, Span, cut, trimmed
from stepwell.knowledge.chunking.types import Chunk
from stepwell.knowledge.reading.types import Page

_LONGEST_CAPTION = 120
_LONGEST_GAP = 200
_LONGEST_RUN_ON = 300


@dataclass
class _Section:
    """Headings and what follows them, up to the next heading."""

    start: int
    body_start: int
    headings: tuple[Heading, ...] = ()
    tables: list[Table] = field(default_factory=list)
    end: int = 0


class _Piece(NamedTuple):
    kind: Literal["text", "rows", "summary"]
    span: Span
    parent: Span
    lead: str = ""
    caption: str = ""


class _Pages:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._numbers = [page.number for page in pages]
        self._starts = [page.start for page in pages]

    def at(self, offset: int) -> int | None:
        before = bisect_right(self._starts, offset)
        return self._numbers[before - 1] if before else None

    def starts_within(self, span: Span) -> list[int]:
        first, last = (bisect_right(self._starts, at) for at in (span.start, span.end - 1))
        return self._starts[first:last]


def chunk(markdown: str, title: str = "", pages: Sequence[Page] = ()) -> list[Chunk]:
    """A document's chunks, in order. Their spans never overlap."""
    paging = _Pages(pages)
    chunks: list[Chunk] = []
    for section in _sections(markdown):
        headings = tuple(heading.text for heading in section.headings)
        before = None
        for piece in _pieces(markdown, section, paging):
            chunks.append(
                Chunk(
                    ordinal=len(chunks),
                    kind=piece.kind,
                    text=piece.lead + markdown[piece.span.start : piece.span.end],
                    title=title,
                    headings=(*headings, piece.caption) if piece.caption else headings,
                    page=paging.at(piece.span.start),
                    start=piece.span.start,
                    end=piece.span.end,
                    parent_start=piece.parent.start,
                    parent_end=piece.parent.end,
                    gap=_gap(markdown, before, piece),
                )
            )
            before = piece
    return chunks


def _gap(markdown: str, before: _Piece | None, piece: _Piece) -> str | None:
    if before is None or (before.kind, before.parent) != (piece.kind, piece.parent):
        return None
    gap = markdown[before.span.end : piece.span.start]
    return gap if len(gap) <= _LONGEST_GAP else None


def _sections(markdown: str) -> Iterator[_Section]:
    section = _Section(start=0, body_start=0)
    for found in outline(markdown):
        if isinstance(found, Table):
            section.tables.append(found)
            continue
        above = tuple(each for each in section.headings if each.level < found.level)
        start = section.start
        # A heading with nothing under it but a subheading opens that one's section.
        if above != section.headings or markdown[section.body_start : found.span.start].strip():
            section.end = start = found.span.start
            yield section
        section = _Section(start, found.span.end, (*above, found))
    section.end = len(markdown)
    yield section


def _pieces(markdown: str, section: _Section, pages: _Pages) -> Iterator[_Piece]:
    whole = trimmed(markdown, section.start, section.end)
    start, body_start = section.start, section.body_start
    for table in section.tables:
        before = markdown[body_start : table.span.start].strip()
        # Bare headings would make a chunk that says nothing, and the table's chunks carry them.
        if before:
            yield from _prose(markdown, Span(start, table.span.start), whole, pages)
        yield from _table(markdown, table, _caption(before), pages)
        start = body_start = table.span.end
    yield from _prose(markdown, Span(start, section.end), whole, pages)


def _prose(markdown: str, span: Span, parent: Span, pages: _Pages) -> Iterator[_Piece]:
    """Text is cut where pages turn, so that a citation names the right page."""
    start = span.start
    turns = [_sentence_end(markdown, at, span.end) for at in pages.starts_within(span)]
    for end in (*turns, span.end):
        if start < end:
            yield from (_Piece("text", each, parent) for each in cut(markdown, Span(start, end)))
            start = end


def _sentence_end(markdown: str, turn: int, end: int) -> int:
    """A sentence that runs over onto the next page stays whole, with the page that it began on."""
    if markdown[turn - 1] == "\n":
        return turn
    found = SENTENCE_END.search(markdown, turn, min(end, turn + _LONGEST_RUN_ON))
    return found.end() if found else turn


def _table(markdown: str, table: Table, caption: str, pages: _Pages) -> Iterator[_Piece]:
    first, *rest = cut(markdown, table.header)
    yield _Piece("summary", first, table.span, tables.summary_of(markdown, table), caption)
    yield from (_Piece("text", span, table.span, caption=caption) for span in rest)
    if table.rows:
        header = tables.header_of(markdown, table)
        for span in tables.row_groups(markdown, table, pages.at):
            yield _Piece("rows", span, table.span, header, caption)


def _caption(before: str) -> str:
    """A short line right above a table names it or gives its unit, as a heading would."""
    line = before.rpartition("\n")[2].strip("*_ ")
    is_caption = len(line) <= _LONGEST_CAPTION and not line.endswith((".", "。", "`"))
    return line if is_caption else ""
