"""Reading order: finding the gutters between columns of text."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from stepwell.knowledge.reading.formats.pdf.geometry import Phrase, Table, bands

Piece = Phrase | Table

_PROSE_WIDTH = 9  # times the type size. Narrower phrases are more often cells than lines.
_MOST_GUTTERS_TRIED = 12
_DEEPEST = 12


def in_columns(pieces: list[Piece], depth: int = 0) -> Iterator[list[Piece]]:
    """The pieces in groups that are each read from top to bottom, in the order to read them."""
    rows = bands(pieces)
    best = max(_splits(rows), default=None) if depth < _DEEPEST else None
    if best is None:
        if pieces:
            yield pieces
        return
    _, gutter, first, stop = best
    left, right = _sides(rows[first:stop], gutter)
    for group in (_flat(rows[:first]), left, right, _flat(rows[stop:])):
        yield from in_columns(group, depth + 1)


def _splits(rows: list[list[Piece]]) -> Iterator[tuple[int, float, int, int]]:
    """Each run of rows that a gutter parts into columns, led by how much it parts."""
    edges = Counter(int(piece.left) for row in rows for piece in row if _is_prose(piece))
    for edge, _ in edges.most_common(_MOST_GUTTERS_TRIED):
        gutter = edge - 2.0
        crossed = [any(piece.left < gutter < piece.right for piece in row) for row in rows]
        for is_crossed, run in groupby(range(len(rows)), key=crossed.__getitem__):
            numbers = list(run)
            if is_crossed:
                continue
            for least_gap, are_columns in ((0.7, _are_drawn_as_columns), (3, _look_like_columns)):
                for first, stop in _storeys(rows, numbers, gutter, least_gap):
                    left, right = _sides(rows[first:stop], gutter)
                    if _are_abreast(left, right) and are_columns(left, right):
                        yield len(left) + len(right), gutter, first, stop


def _storeys(
    rows: list[list[Piece]], numbers: list[int], gutter: float, least_gap: float
) -> Iterator[tuple[int, int]]:
    """Columns end at a clear band across the page, unless they are drawn straight through it."""
    cuts, stop = [numbers[0]], numbers[-1] + 1
    for at in numbers[1:]:
        gap = min(p.top for p in rows[at]) - max(p.bottom for p in rows[at - 1])
        if gap > least_gap * min(piece.height for piece in rows[at]):
            above, below = _flat(rows[cuts[-1] : at]), _flat(rows[at:stop])
            # A masthead's date or a table's caption, which happens to clear the gutter.
            is_stray = any(len(side) == 1 and side[0].left > gutter for side in (above, below))
            if is_stray or _turns(above, below) <= 1:
                cuts.append(at)
    return pairwise([*cuts, stop])


def _flat(rows: list[list[Piece]]) -> list[Piece]:
    return [piece for row in rows for piece in row]


def _sides(rows: list[list[Piece]], gutter: float) -> tuple[list[Piece], list[Piece]]:
    pieces = _flat(rows)
    return [p for p in pieces if p.left < gutter], [p for p in pieces if p.left >= gutter]


def _are_abreast(left: list[Piece], right: list[Piece]) -> bool:
    if len(left) < 2 or not right:
        return False
    tops = (min(piece.top for piece in side) for side in (left, right))
    return max(tops) < min(max(piece.bottom for piece in side) for side in (left, right))


def _are_drawn_as_columns(left: list[Piece], right: list[Piece]) -> bool:
    """Rather than the halves of a table, or a list and its numbers."""
    # A few lines beside figures are one row of a table, whose first cell wraps.
    if len(left) <= 5 and not any(map(_is_prose, right)):
        return False
    return _are_drawn_apart(left, right) and (any(map(_is_prose, left)) or len(left) > 5)


def _look_like_columns(left: list[Piece], right: list[Piece]) -> bool:
    is_running = _is_running_text(left) and _is_running_text(right)
    return is_running and not _are_drawn_apart(left, right)


def _are_drawn_apart(left: list[Piece], right: list[Piece]) -> bool:
    """Nearly every program draws a table row by row, and most draw one column after the other."""
    return _turns(left, right) <= max(1, min(len(left), len(right)) / 3)


def _turns(one: list[Piece], other: list[Piece]) -> int:
    """How often the drawing of the page passes between two groups."""
    sides = ((piece, at) for at, side in enumerate((one, other)) for piece in side)
    drawn = sorted((p.words[0].order, at) for p, at in sides if isinstance(p, Phrase))
    return sum(a != b for (_, a), (_, b) in pairwise(drawn))


def _is_running_text(side: list[Piece]) -> bool:
    phrases = [piece for piece in side if isinstance(piece, Phrase)]
    widths = sorted(piece.width for piece in phrases if _is_prose(piece))
    if len(widths) < max(3, len(phrases) * 0.7):
        return False
    return median(widths) >= widths[len(widths) * 9 // 10] * 0.8


def _is_prose(piece: Piece) -> bool:
    return isinstance(piece, Table) or piece.width >= piece.size * _PROSE_WIDTH
