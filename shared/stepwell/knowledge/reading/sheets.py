"""Finding the tables in a sheet, among the titles, notes and blank rows that people put there."""

from collections.abc import Iterator
from itertools import pairwise

from stepwell.knowledge.reading.tables import Grid, as_text, is_figure, table_blocks
from stepwell.knowledge.reading.types import Block

_MOST_TITLE_ROWS = 20


def sheet_blocks(sheet: Grid) -> Iterator[Block]:
    for first, stop in pairwise([*_table_starts(sheet.rows), len(sheet.rows)]):
        grid = sheet.between(first, stop)
        header, end = header_row(grid), notes_row(grid.rows)
        yield from map(as_text, grid.rows[:header])
        yield from table_blocks(grid.between(header, max(header, end)))
        yield from map(as_text, grid.rows[max(header, end) :])


def _table_starts(rows: list[list[str]]) -> Iterator[int]:
    """A blank row ends a table only when a new header follows, perhaps under a title."""
    yield 0
    last_data: list[str] = []
    gap = None
    for at, row in enumerate(rows):
        if not (filled := _filled(row)):
            gap = at if gap is None else gap
        elif filled > 1:
            if gap is not None and _heads_another(row, last_data):
                yield gap
            last_data, gap = row, None


def _heads_another(row: list[str], data: list[str]) -> bool:
    under_figures = [cell for cell, above in zip(row, data, strict=False) if is_figure(above)]
    return any(under_figures) and not any(map(is_figure, row))


def header_row(grid: Grid) -> int:
    """The first row that is about as wide as the table. Narrower ones above it are titles."""
    widths = [_filled(row) for row in grid.rows[: _MOST_TITLE_ROWS * 2]]
    widest = max(widths, default=0)
    for merge in grid.merges:
        # A lone merged cell is a title, unless it stands over some of the columns only.
        if merge.row < len(widths) and (widths[merge.row] > 1 or merge.width < widest):
            widths[merge.row] += merge.width - 1 if merge.column or widths[merge.row] > 1 else 0
    for at, width in enumerate(widths[:_MOST_TITLE_ROWS]):
        lacks_only_corner = width == widest - 1 and not grid.rows[at][0] and widest > 2
        if width * 2 > widest or lacks_only_corner:
            # Two or more names spread over a full header are the groups of its columns.
            names_groups = at > 0 and widths[at - 1] > 1 and any(grid.rows[at - 1][2:])
            return at - 1 if names_groups and all(grid.rows[at]) else at
    return 0


def notes_row(rows: list[list[str]]) -> int:
    """Where the notes under a table begin: lone cells after a blank row."""
    notes = len(rows)
    for at in reversed(range(len(rows))):
        if (filled := _filled(rows[at])) > 1:
            return notes
        if not filled:
            notes = at
    return len(rows)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")
