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
    stacks = _stacks(lines)
    levels = [phrase(sorted((w for line in s for w in line.words), key=_left)) for s in stacks]
    at = 0
    while at < len(levels):
        run, columns = _run(levels, at)
        if _is_table(run, columns, at_an_end=at == 0 or at + len(run) == len(levels)):
            yield _table(run, columns)
            at += len(run)
        else:
            yield from stacks[at]
            at += 1


def _stacks(lines: list[Phrase]) -> list[list[Phrase]]:
    """A cell that is centred beside a taller one stands between that one's lines."""
    stacks: list[list[Phrase]] = []
    for line in lines:
        if not stacks or line.y - stacks[-1][-1].y > line.size * 0.8:
            stacks.append([])
        stacks[-1].append(line)
    return stacks


def _left(word: Word) -> float:
    return word.left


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
        if len(cells) > 1 or line.left > columns[0][1] or (last == at - 1 and _is_tail(line)):
            last, kept = at, columns
    return lines[first : last + 1], kept


def _is_tail(line: Phrase) -> bool:
    return line.words[0].text[0].islower()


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


def _is_table(run: list[Phrase], columns: list[_Stretch], *, at_an_end: bool) -> bool:
    rows = [cells for line in run if len(cells := _cells(line)) > 1]
    # At the top or foot of a column, a row or two may be all that this page has of a table.
    may_be_cut = at_an_end and any(len(row) > 2 or is_figure(row[1].text) for row in rows)
    if len(rows) < _FEWEST_ROWS and not may_be_cut:
        return False
    is_list = sum(len(row) == 2 and bool(_MARKER.fullmatch(row[0].text)) for row in rows)
    # Justified text has wide gaps too, but they wander from line to line.
    is_dense = sum(map(len, rows)) >= len(rows) * len(columns) * 0.6
    widest_gap = max((right[0] - left[1] for left, right in pairwise(columns)), default=0)
    least_gap = run[0].size * (0.8 if len(rows) >= _FEWEST_ROWS else 1.1)
    return is_dense and is_list * 2 < len(rows) and widest_gap >= least_gap


def _table(run: list[Phrase], columns: list[_Stretch]) -> Table:
    lefts = _column_starts(run, columns)
    rows: list[list[list[Word]]] = []
    gaps = [0, *(below.top - above.bottom for above, below in pairwise(run))]
    # Where rows are padded, the lines of one row are closer together than that.
    padding = min(sorted(gaps)[-2:]) - run[0].size * 0.3
    for line, gap in zip(run, gaps, strict=True):
        row: list[list[Word]] = [[] for _ in lefts]
        for cell in _cells(line):
            row[bisect_right(lefts, cell.left) - 1] += cell.words
        if rows and _is_wrapped(row, rows[-1], is_close=gap < padding):
            rows[-1] = [above + words for above, words in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    grid = Grid([[cell_text(words) for words in row] for row in rows])
    return Table(*bounds(run), grid, [*lefts, columns[-1][1]])


def _column_starts(run: list[Phrase], columns: list[_Stretch]) -> list[float]:
    """A header that is centred over short values misses them, and is still their column's."""
    lefts = [left for left, _ in columns]
    headed, filled = (
        {bisect_right(lefts, cell.left) - 1 for line in lines for cell in _cells(line)}
        for lines in (run[:1], run[1:])
    )
    kept = [0]
    for at in range(1, len(lefts)):
        pair = {at - 1, at}
        if not (kept[-1] == at - 1 and pair & (headed - filled) and pair & (filled - headed)):
            kept.append(at)
    return [lefts[at] for at in kept]


def _is_wrapped(row: list[list[Word]], above: list[list[Word]], *, is_close: bool) -> bool:
    """Whether a line is the rest of some cells above it, rather than a row."""
    pairs = [(cell_text(a), cell_text(b)) for a, b in zip(above, row, strict=True) if b]
    if any(upper and is_figure(text) for upper, text in pairs):
        return False
    if not row[0]:
        return is_close or all(upper for upper, _ in pairs)
    if above[0] and any(above[1:]) and (all(row) or (is_close and any(row[1:]))):
        return False
    return is_close or pairs[0][1][:1].islower()
