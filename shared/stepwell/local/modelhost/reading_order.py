"""Puts the pieces of text found on a page in the order that a person reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

# A column of prose has several lines, each many times as long as it is high. A table's has not.
PROSE_LINES = 3
PROSE_LENGTH = 10


@dataclass(frozen=True)
class Piece:
    text: str
    left: float
    right: float
    middle: float
    height: float


Row = list[Piece]


@dataclass(frozen=True)
class Gutter:
    """An upright line that runs between two columns of prose, from one row to another."""

    x: float
    start: int
    end: int


def page_text(pieces: Sequence[Piece]) -> str:
    """A line for each row, column after column, with a blank line where the page has a gap."""
    rows = _rows(pieces)
    # A running header has gaps of its own, which a gutter must not run up into.
    header = 1 if len(rows) > 1 and _are_apart(rows[0], rows[1]) else 0
    rows = rows[:header] + _ordered(rows[header:])
    lines: list[str] = []
    for index, row in enumerate(rows):
        if index and _are_apart(rows[index - 1], row):
            lines.append("")
        lines.append(" ".join(piece.text for piece in row))
    return "\n".join(lines)


def _are_apart(above: Row, below: Row) -> bool:
    return below[0].middle - above[0].middle > 1.9 * max(above[0].height, below[0].height)


def _ordered(rows: list[Row]) -> list[Row]:
    """Cuts at the longest gutter: what is above it, left of it, right of it, then below it."""
    gutter = max(_gutters(rows), key=lambda gutter: gutter.end - gutter.start, default=None)
    if gutter is None:
        return rows
    left, right = _sides(rows[gutter.start : gutter.end], gutter.x)
    regions = [rows[: gutter.start], _rows(left), _rows(right), rows[gutter.end :]]
    return [row for region in regions for row in _ordered(region)]


def _rows(pieces: Sequence[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle - rows[-1][0].middle < min(piece.height, rows[-1][0].height) / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _gutters(rows: list[Row]) -> Iterator[Gutter]:
    for x in sorted({piece.left for row in rows for piece in row}):
        crossing = [
            index
            for index, row in enumerate(rows)
            if any(piece.left < x < piece.right for piece in row)
        ]
        for above, below in pairwise([-1, *crossing, len(rows)]):
            if all(map(_is_prose, _sides(rows[above + 1 : below], x))):
                yield Gutter(x, above + 1, below)


def _sides(rows: list[Row], x: float) -> tuple[list[Piece], list[Piece]]:
    pieces = [piece for row in rows for piece in row]
    return [each for each in pieces if each.left < x], [each for each in pieces if each.left >= x]


def _is_prose(side: Sequence[Piece]) -> bool:
    lengths = [(piece.right - piece.left) / piece.height for piece in side]
    return len(side) >= PROSE_LINES and median(lengths) >= PROSE_LENGTH
