"""Tables that have no lines between their columns, only space."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from stepwell.knowledge.reading.formats.pdf.geometry import Phrase, Table, Word, bounds, phrase
from stepwell.knowledge.reading.formats.pdf.ruled import cell_text
from stepwell.knowledge.reading.tables import Grid, is_figure

_FEWEST_ROWS = 3
_MOST_LINES_BETWEEN_ROWS = 3
_MARKER = re.compile(r"[^\w$€£¥]|[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivx]+)[.)\]]|\d+(?:\.\d+)+\.?|o")
_CURRENCIES = ("$", "€", "£", "¥")

_Stretch = tuple[float, float]


def with_aligned_tables(lines: list[Phrase]) -> Iterator[Phrase | Table]:
    """The lines of one column of a page, with those that form a table replaced by it."""
    at = 0
    while at < len(lines):
        run, columns = _run(lines, at)
        if _is_table(run, columns):
            yield _table(run, columns)
            at += len(run)
        else:
            yield lines[at]
            at += 1


def _cells(line: Phrase) -> list[Phrase]:
    """Accounts set a currency's sign far to the left of its amount."""
    cells: list[Phrase] = []
    for part in line.parts:
        if cells and cells[-1].words[-1].text in _CURRENCIES:
            before = cells.pop().words
            cells += [phrase(before[:-1])] if before[:-1] else []
            part = phrase([before[-1], *part.words])
        cells.append(part)
    return cells


def _run(lines: list[Phrase], first: int) -> tuple[list[Phrase], list[_Stretch]]:
    """The lines from `first` on that leave the same gaps clear, and the columns between those."""
    columns = [(cell.left, cell.right) for cell in _cells(lines[first])]
    if len(columns) < 2:
        return [], []
    last, kept = first, columns
    for at in range(first + 1, len(lines)):
        line, cells = lines[at], _cells(lines[at])
        wider = _covering(columns, cells)
        is_far = line.top - lines[at - 1].bottom > line.size * 2.2
        bridges = any(sum(c.left < r and c.right > x for x, r in columns) > 1 for c in cells)
        if is_far or bridges or at - last > _MOST_LINES_BETWEEN_ROWS + 1:
            break
        if at - first < _FEWEST_ROWS and _share_a_column(cells, wider):
            break  # The lines above span this one's columns, so the table starts lower.
        columns = wider
        if len(cells) > 1 or line.left > columns[0][1]:
            last, kept = at, columns
    return lines[first : last + 1], kept


def _share_a_column(cells: list[Phrase], columns: list[_Stretch]) -> bool:
    return any(sum(left <= cell.x <= right for cell in cells) > 1 for left, right in columns)


def _covering(columns: list[_Stretch], cells: list[Phrase]) -> list[_Stretch]:
    merged: list[_Stretch] = []
    for left, right in sorted([*columns, *((cell.left, cell.right) for cell in cells)]):
        if merged and left <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _is_table(run: list[Phrase], columns: list[_Stretch]) -> bool:
    rows = [cells for line in run if len(cells := _cells(line)) > 1]
    if len(rows) < _FEWEST_ROWS:
        return False
    is_list = sum(len(row) == 2 and bool(_MARKER.fullmatch(row[0].text)) for row in rows)
    # Justified text has wide gaps too, but they wander from line to line.
    is_dense = sum(map(len, rows)) >= len(rows) * len(columns) * 0.6
    widest_gap = max((right[0] - left[1] for left, right in pairwise(columns)), default=0)
    return is_dense and is_list * 2 < len(rows) and widest_gap >= run[0].size * 0.8


def _table(run: list[Phrase], columns: list[_Stretch]) -> Table:
    lefts = [left for left, _ in columns]
    rows: list[list[list[Word]]] = []
    for line in run:
        row: list[list[Word]] = [[] for _ in columns]
        for cell in _cells(line):
            row[bisect_right(lefts, cell.left) - 1] += cell.words
        if rows and _is_wrapped(row, rows[-1]):
            rows[-1] = [above + words for above, words in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    grid = Grid([[cell_text(words) for words in row] for row in rows])
    return Table(*bounds(run), grid, [*lefts, columns[-1][1]])


def _is_wrapped(row: list[list[Word]], above: list[list[Word]]) -> bool:
    """Whether a line is the rest of some cells above it, rather than a row."""
    pairs = [(cell_text(a), cell_text(b)) for a, b in zip(above, row, strict=True) if b]
    if any(upper and is_figure(text) for upper, text in pairs):
        return False
    if row[0]:
        return pairs[0][1][:1].islower() and not (all(row) and any(above[1:]))
    return all(upper for upper, _ in pairs)
