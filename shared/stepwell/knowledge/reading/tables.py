"""Turning a grid of cells into a table that has one header row, and rows that each stand alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, product
from operator import attrgetter, itemgetter

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.markdown import literal, one_line
from stepwell.knowledge.reading.types import Block, Merge

_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?\d[\d.,' /:-]*[%)]?")
_NAME = re.compile(r"[^\W\d]{2}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DEEPEST_HEADER = 4
_LONGEST_REPEATED = 200


@dataclass
class Grid:
    rows: list[list[str]]
    merges: list[Merge] = field(default_factory=list)

    def __post_init__(self) -> None:
        width = max(map(len, self.rows), default=0)
        limits.check_cells(width * len(self.rows))
        self.rows = [[*map(one_line, row), *[""] * (width - len(row))] for row in self.rows]
        self.merges = [
            Merge(m.row, m.column, min(m.height, below), min(m.width, beside))
            for m in sorted(self.merges, key=attrgetter("row"))
            if (below := len(self.rows) - m.row) > 0 and (beside := width - m.column) > 0
        ]
        limits.check_cells(sum(merge.height * merge.width for merge in self.merges))

    def between(self, first: int, stop: int) -> "Grid":
        if first == 0 and stop == len(self.rows):
            return self
        low, high = (bisect_left(self.merges, at, key=attrgetter("row")) for at in (first, stop))
        merges = [replace(merge, row=merge.row - first) for merge in self.merges[low:high]]
        return Grid(self.rows[first:stop], merges)


def is_figure(cell: str) -> bool:
    """A number or a date, as data has and headers don't. A bare year may well head a column."""
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def as_text(row: Sequence[str], page: int | None = None) -> Block:
    return Block(text=literal(" ".join(filter(None, row))), page=page)


def table_blocks(grid: Grid, page: int | None = None) -> Iterator[Block]:
    return paged_table_blocks(grid, [page] * len(grid.rows))


def paged_table_blocks(grid: Grid, pages: Sequence[int | None]) -> Iterator[Block]:
    """The grid's tables, each in a block for every page that its rows are on."""
    for first, stop in pairwise([0, *_later_headers(grid), len(grid.rows)]):
        yield from _one_table(grid.between(first, stop), pages[first:stop])


def _later_headers(grid: Grid) -> Iterator[int]:
    """Reports stack several tables in one frame. Under the first header, the rest would mislead."""
    rows = grid.rows
    banners = {m.row for m in grid.merges if m.width == len(rows[0]) > 1 and any(rows[m.row])}
    for at in range(2, len(rows) - 1):
        row, is_bannered = rows[at], at - 1 in banners
        if (row[0] and not is_bannered) or row == rows[0] or any(map(is_figure, row)):
            continue
        named = [column for column, cell in enumerate(row) if _NAME.search(cell)]
        below = [each[column] for each in rows[at + 1 : at + 3] for column in named]
        follows_data = any(map(is_figure, rows[at - 1 - is_bannered]))
        is_varied = len({row[column] for column in named}) > 1
        if (
            follows_data
            and is_varied
            and sum(map(is_figure, below)) >= (1 if is_bannered else len(named))
        ):
            yield at - is_bannered


def _one_table(grid: Grid, pages: Sequence[int | None]) -> Iterator[Block]:
    for _ in range(_DEEPEST_HEADER):
        if not _opens_with_caption(grid):
            break
        yield as_text(grid.rows[0], pages[0])
        grid, pages = grid.between(1, len(grid.rows)), pages[1:]
    rows = _without_blank_columns(flattened(grid))
    placed = [(page, row) for page, row in zip(pages[::-1], rows[::-1], strict=False) if any(row)]
    if len(placed) == 1:
        [(page, row)] = placed
        yield as_text(row, page)
        return
    for at, (page, group) in enumerate(groupby(reversed(placed), key=itemgetter(0))):
        yield Block(kind="table", rows=[row for _, row in group], page=page, continues=at > 0)


def flattened(grid: Grid) -> list[list[str]]:
    """Stacked headers become one, and a cell that covers several rows is repeated in each."""
    depth = _header_depth(grid)
    rows = [list(row) for row in grid.rows]
    # Columns that only a merged cell reaches into hold nothing, and should stay blank.
    used = [any(column) for column in zip(*rows, strict=True)]
    for merge in grid.merges:
        text = rows[merge.row][merge.column]
        if len(text) <= _LONGEST_REPEATED:
            width = merge.width if merge.row < depth else 1
            for down, across in product(range(merge.height), range(width)):
                row, column = rows[merge.row + down], merge.column + across
                if used[column] and not row[column]:
                    row[column] = text
    if depth == 2 and not rows[1][0] and all(merge.row >= depth for merge in grid.merges):
        rows[0] = _spread(rows[0], used)
    stacks = zip(*rows[:depth], strict=True)
    return [[" / ".join(dict.fromkeys(filter(None, stack))) for stack in stacks], *rows[depth:]]


def _spread(groups: list[str], used: list[bool]) -> list[str]:
    """A group's name may be typed over only the first of its columns, or only the last."""
    columns = [at for at in range(1, len(groups)) if used[at]]
    spread = list(groups)
    for before, at in pairwise(columns if groups[columns[0]] else columns[::-1]):
        spread[at] = spread[at] or spread[before]
    return spread


def _without_blank_columns(rows: list[list[str]]) -> list[list[str]]:
    used = [at for at, column in enumerate(zip(*rows, strict=True)) if any(column)]
    return [[row[at] for at in used] for row in rows]


def _opens_with_caption(grid: Grid) -> bool:
    width = len(grid.rows[0]) if len(grid.rows) > 2 else 0
    return width > 1 and Merge(0, 0, 1, width) in grid.merges


def _header_depth(grid: Grid) -> int:
    """A header goes on below a cell that spans columns, if the next row names those columns."""
    depth = 1
    while depth < min(_DEEPEST_HEADER, len(grid.rows) - 1):
        row = grid.rows[depth]
        above = [merge for merge in grid.merges if merge.row + merge.height == depth]
        divides = any(sum(map(bool, row[m.column : m.column + m.width])) > 1 for m in above)
        divides = divides or (depth == 1 and _fills_gaps(grid.rows))
        beside_tall_cell = any(m.row == 0 and m.height > depth for m in grid.merges)
        if not divides or (any(map(is_figure, row)) and not beside_tall_cell):
            break
        depth += 1
    return depth


def _fills_gaps(rows: list[list[str]]) -> bool:
    """With no cell merged: a row of words over figures names the columns that the first skips."""
    first, second = rows[:2]
    third = next(filter(any, rows[2:5]), second)
    columns = [column for column in zip(first, second, third, strict=True) if any(column)][1:]
    has_gaps = any(not top for top, _, _ in columns)
    return has_gaps and all(name for _, name, _ in columns) and any(map(is_figure, third))
