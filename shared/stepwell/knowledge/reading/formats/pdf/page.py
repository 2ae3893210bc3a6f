"""One page's ink as blocks, in reading order."""

from collections.abc import Iterator
from itertools import groupby

from stepwell.knowledge.reading.formats.pdf.aligned import with_aligned_tables
from stepwell.knowledge.reading.formats.pdf.columns import Piece, in_columns
from stepwell.knowledge.reading.formats.pdf.geometry import (
    Box,
    Phrase,
    Table,
    Word,
    bands,
    lines,
    phrase,
)
from stepwell.knowledge.reading.formats.pdf.ink import Ink
from stepwell.knowledge.reading.formats.pdf.paragraphs import paragraphs
from stepwell.knowledge.reading.formats.pdf.ruled import ruled_tables
from stepwell.knowledge.reading.markdown import literal
from stepwell.knowledge.reading.types import Block, Layout

_MARGIN = 0.12  # of the page's height
_MOST_MARGIN_LINES = 3


def page_blocks(ink: Ink, page: int) -> Iterator[Block]:
    labels = [_as_one_word(run) for run in _runs(ink.sideways)]
    tables, loose = ruled_tables(ink.rules, _without_shadows(ink.words) + labels)
    sideways = {id(label) for label in labels}
    upright = [word for word in loose if id(word) not in sideways]
    rows: list[list[Piece]] = bands([*tables, *_phrases(upright)])
    head, foot = _margin_rows(rows, ink.page), _margin_rows(rows[::-1], ink.page)
    end = max(head, len(rows) - foot)
    yield from _in_margin([piece for row in rows[:head] for piece in row], page)
    for column in in_columns([piece for row in rows[head:end] for piece in row]):
        yield from _column_blocks(column, page)
    yield from _in_margin([piece for row in rows[end:] for piece in row], page)
    yield from _in_margin([phrase([word]) for word in loose if id(word) in sideways], page)


def _phrases(words: list[Word]) -> list[Phrase]:
    """Lines of neighbouring columns are often out of step, so each is followed as it is drawn."""
    phrases = [part for run in _runs(words) for line in lines(run) for part in line.parts]
    if len(phrases) * 1.5 > len(words):  # Drawn word by word, in no useful order.
        return [part for line in lines(words) for part in line.parts]
    return phrases


def _runs(words: list[Word]) -> Iterator[list[Word]]:
    """Words that are drawn one after the other, and side by side."""
    run: list[Word] = []
    for word in words:
        if run and _distance(run[-1], word) > max(word.size, run[-1].size):
            yield run
            run = []
        run.append(word)
    if run:
        yield run


def _distance(a: Box, b: Box) -> float:
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)


def _as_one_word(run: list[Word]) -> Word:
    box, first = phrase(run), run[0]
    text = "".join(" " * word.after_space + word.text for word in run).strip()
    return Word(
        box.left, box.top, box.right, box.bottom, text, first.size, False, first.order, True
    )


def _without_shadows(words: list[Word]) -> list[Word]:
    """Some programs make type bold by drawing it twice."""
    kept: dict[tuple[str, int, int], Word] = {}
    for word in words:
        kept.setdefault((word.text, round(word.left), round(word.top)), word)
    return list(kept.values())


def _margin_rows(rows: list[list[Piece]], page: Box) -> int:
    """How many of these rows, counted from an edge of the page, stand apart in its margin."""
    count = 0
    for at, row in enumerate(rows[: min(_MOST_MARGIN_LINES, len(rows) - 1)]):
        depth = max(min(piece.y - page.top, page.bottom - piece.y) for piece in row)
        if depth > page.height * _MARGIN or any(isinstance(piece, Table) for piece in row):
            break
        gap = min(max(a.top - b.bottom, b.top - a.bottom) for a in row for b in rows[at + 1])
        if gap > min(piece.height for piece in row) * 0.7:
            count = at + 1
    return count


def _in_margin(pieces: list[Piece], page: int) -> Iterator[Block]:
    for piece in pieces:
        if isinstance(piece, Phrase):
            layout = Layout(size=piece.size, bold=piece.bold, in_margin=True)
            yield Block(text=literal(piece.text), page=page, layout=layout)


def _column_blocks(column: list[Piece], page: int) -> Iterator[Block]:
    text = lines(word for piece in column if isinstance(piece, Phrase) for word in piece.words)
    ruled = [piece for piece in column if isinstance(piece, Table)]
    pieces: list[Piece] = []
    found: list[Piece] = [*text, *ruled]
    for _, run in groupby(sorted(found, key=lambda piece: piece.top), key=type):
        group = list(run)
        phrases = [piece for piece in group if isinstance(piece, Phrase)]
        pieces += with_aligned_tables(phrases) if phrases else group
    for at, (_, run) in enumerate(groupby(pieces, key=type)):
        group = list(run)
        phrases = [piece for piece in group if isinstance(piece, Phrase)]
        yield from paragraphs(phrases, page, opens_column=at == 0)
        for table in (piece for piece in group if isinstance(piece, Table)):
            layout = Layout(
                opens_column=table is pieces[0],
                column_edges=table.column_edges,
                merges=table.grid.merges,
            )
            yield Block(kind="table", rows=table.grid.rows, page=page, layout=layout)
