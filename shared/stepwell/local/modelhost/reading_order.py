"""Puts the pieces of text found on a page in the order that a person reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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


def page_text(pieces: Sequence[Piece]) -> str:
    """A line for each row, column after column, with a blank line where the page has a gap."""
    lines: list[str] = []
    above: Piece | None = None
    for row in _ordered(pieces):
        first = row[0]
        if above and first.middle - above.middle > 1.9 * max(first.height, above.height):
            lines.append("")
        lines.append(" ".join(piece.text for piece in row))
        above = first
    return "\n".join(lines)


def _ordered(pieces: Sequence[Piece]) -> Iterator[Row]:
    for block in _blocks(_rows(pieces)):
        strips = _strips([piece for row in block for piece in row])
        prose = [index for index, strip in enumerate(strips) if _is_prose(strip)]
        # With figures or labels beside most of them, long lines are a table's cells.
        if len(prose) < 2 or len(prose) <= len(strips) / 2:
            yield from block
        else:
            for strip in strips:
                yield from _ordered(strip)


def _rows(pieces: Sequence[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle - rows[-1][0].middle < min(piece.height, rows[-1][0].height) / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """Runs of rows that leave a gutter open. A row that closes it, like a title, ends the run."""
    start = 0
    while start < len(rows):
        end = start + 1
        pieces = list(rows[start])
        while end < len(rows) and len(_strips(pieces + rows[end])) > 1:
            pieces += rows[end]
            end += 1
        yield rows[start:end]
        start = end


def _strips(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces, split from left to right wherever none crosses."""
    strips: list[list[Piece]] = []
    edge = float("-inf")
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if piece.left > edge:
            strips.append([])
        strips[-1].append(piece)
        edge = max(edge, piece.right)
    return strips


def _is_prose(strip: Sequence[Piece]) -> bool:
    lengths = [(piece.right - piece.left) / piece.height for piece in strip]
    return len(strip) >= PROSE_LINES and median(lengths) >= PROSE_LENGTH
