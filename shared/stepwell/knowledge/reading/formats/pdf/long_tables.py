"""Tables that run over several pages or columns."""

import re
from collections.abc import Iterator

from stepwell.knowledge.reading.tables import Grid, is_figure, paged_table_blocks
from stepwell.knowledge.reading.types import Block, Layout, Merge

_CONTINUED = re.compile(r"\bcont(?:inued|'d|\.)|[续續]表|[（(][续續]", re.IGNORECASE)
_SLACK = 4


def with_whole_tables(blocks: list[Block]) -> Iterator[Block]:
    pieces: list[Block] = []
    held: list[Block] = []  # What may be only a "continued" caption or a mark in the margin.
    for block in blocks:
        if (
            pieces
            and block.kind == "table"
            and _carries_on(pieces, fitted := _fitted(block, pieces[-1]))
        ):
            pieces.append(fitted)
        elif pieces and block.kind != "table" and _is_aside(block):
            held.append(block)
        else:
            yield from _table(pieces)
            yield from held
            pieces, held = [block] if block.kind == "table" else [], []
            if not pieces:
                yield block
    yield from _table(pieces)
    yield from held


def _is_aside(block: Block) -> bool:
    return block.layout.in_margin or (len(block.text) < 100 and bool(_CONTINUED.search(block.text)))


def _fitted(block: Block, before: Block) -> Block:
    """A page may show only some of a table's column lines, where all its cells span the others."""
    old, new = before.layout.column_edges, block.layout.column_edges
    places = [min(range(len(old)), key=lambda at: abs(old[at] - edge)) for edge in new]
    is_off = any(abs(old[at] - edge) > _SLACK for at, edge in zip(places, new, strict=True))
    if is_off or not 2 < len(new) == len(set(places)) < len(old):
        return block
    rows = [[""] * (len(old) - 1) for _ in block.rows]
    for row, cells in zip(rows, block.rows, strict=True):
        for at, cell in zip(places, cells, strict=False):
            row[at] = cell
    merges = [
        Merge(m.row, places[m.column], m.height, places[m.column + m.width] - places[m.column])
        for m in block.layout.merges
    ]
    return block.model_copy(
        update={"rows": rows, "layout": Layout(column_edges=old, merges=merges)}
    )


def _carries_on(pieces: list[Block], block: Block) -> bool:
    last = pieces[-1]
    is_next_column = block.page == last.page and block.layout.opens_column
    if block.page != (last.page or 0) + 1 and not is_next_column:
        return False
    if len(block.rows[0]) != len(last.rows[0]):
        return False
    is_only_a_header = len(pieces) == len(last.rows) == 1 and not any(map(is_figure, last.rows[0]))
    if is_only_a_header or block.rows[0] == pieces[0].rows[0]:
        return True
    under_figures = [b for a, b in zip(last.rows[-1], block.rows[0], strict=True) if is_figure(a)]
    if any(map(is_figure, under_figures)):
        return True
    has_own_header = bool(under_figures) and all(block.rows[0])
    old, new = last.layout.column_edges, block.layout.column_edges
    shifts = [b - a for a, b in zip(old[:-1], new[:-1], strict=True)]
    return not (has_own_header or is_next_column) and max(shifts) - min(shifts) <= _SLACK


def _table(pieces: list[Block]) -> Iterator[Block]:
    """One table under one header, in a block for each page."""
    if not pieces:
        return
    rows: list[list[str]] = []
    merges: list[Merge] = []
    pages: list[int | None] = []
    for piece in pieces:
        repeated = 0
        while (
            repeated < min(len(rows), len(piece.rows), 4) and piece.rows[repeated] == rows[repeated]
        ):
            repeated += 1
        grid = Grid(piece.rows, piece.layout.merges).between(repeated, len(piece.rows))
        merges += [Merge(m.row + len(rows), m.column, m.height, m.width) for m in grid.merges]
        rows += grid.rows
        pages += [piece.page] * len(grid.rows)
    yield from paged_table_blocks(Grid(rows, merges), pages)
