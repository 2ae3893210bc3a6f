"""Tables that are drawn with lines."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from statistics import mode
from typing import NamedTuple

from stepwell.knowledge.reading.formats.pdf.geometry import Box, Table, Word, lines, run_together
from stepwell.knowledge.reading.tables import Grid, is_figure
from stepwell.knowledge.reading.types import Merge

_SLACK = 3  # Lines this near each other are one line, or touch.
_MOST_LINES = 600  # More than this is a drawing.
_MOST_WORDS_IN_A_LONE_ROW = 150
_AMOUNT = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?%?|-?\d+\.\d+%?")
_LEADER = re.compile(r" ?\.{4,}| \.\.+$")


class _Line(NamedTuple):
    at: float
    start: float
    end: float

    def reaches(self, point: float) -> bool:
        return self.start - _SLACK <= point <= self.end + _SLACK


def ruled_tables(rules: list[Box], words: list[Word]) -> tuple[list[Table], list[Word]]:
    """The tables, and the words that are in none of them."""
    across = _joined(_Line(r.y, r.left, r.right) for r in rules if r.width > r.height)
    down = _joined(_Line(r.x, r.top, r.bottom) for r in rules if r.width <= r.height)
    tables: list[Table] = []
    if len(across) + len(down) > _MOST_LINES:
        return tables, words
    lattices = [_Lattice(*group) for group in _connected(across, down)]
    for lattice in sorted(lattices, key=lambda each: each.box.width * each.box.height):
        if table := lattice.table([word for word in words if lattice.holds(word)]):
            tables.append(table)
            words = [word for word in words if not lattice.holds(word)]
    return tables, words


def cell_text(words: list[Word]) -> str:
    texts = [_LEADER.sub("", line.text) for line in lines(words)]
    # A narrow column wraps an amount in the middle of its digits.
    if _AMOUNT.fullmatch("".join(texts)):
        return "".join(texts)
    return run_together(texts)


class _Lattice:
    """Lines that touch each other. Its outer edges count as drawn, as many tables omit them."""

    def __init__(self, across: list[_Line], down: list[_Line]) -> None:
        self._xs = _stops(down, across)
        self._ys = _stops(across, down)
        self._across = [[line for line in across if abs(line.at - y) <= _SLACK] for y in self._ys]
        self._down = [[line for line in down if abs(line.at - x) <= _SLACK] for x in self._xs]
        self.box = Box(self._xs[0], self._ys[0], self._xs[-1], self._ys[-1])

    def holds(self, word: Word) -> bool:
        box = self.box
        return box.left <= _anchor(word) < box.right and box.top <= word.y < box.bottom

    def table(self, words: list[Word]) -> Table | None:
        if not words:
            return None
        owners = self._cells()
        held: dict[Merge, list[Word]] = defaultdict(list)
        for word in words:
            spot = bisect_right(self._ys, word.y) - 1, bisect_right(self._xs, _anchor(word)) - 1
            held[owners[spot]].append(word)
        if not _is_tabular(held, len(set(owners.values()))):
            return None
        box = self.box
        return Table(box.left, box.top, box.right, box.bottom, self._grid(held, owners), self._xs)

    def _cells(self) -> dict[tuple[int, int], Merge]:
        """The cell that each square of the lattice is part of."""
        height, width = len(self._ys) - 1, len(self._xs) - 1
        owners: dict[tuple[int, int], Merge] = {}
        for row, column in product(range(height), range(width)):
            if (row, column) in owners:
                continue
            y, x = sum(self._ys[row : row + 2]) / 2, sum(self._xs[column : column + 2]) / 2
            right, below = column + 1, row + 1
            while right < width and (row, right) not in owners and _open(self._down[right], y):
                right += 1
            while below < height and _open(self._across[below], x):
                below += 1
            cell = Merge(row, column, below - row, right - column)
            owners |= dict.fromkeys(product(range(row, below), range(column, right)), cell)
        return owners

    def _grid(self, held: dict[Merge, list[Word]], owners: dict[tuple[int, int], Merge]) -> Grid:
        rows: list[list[str]] = []
        merges: list[Merge] = []
        columns = range(len(self._xs) - 1)
        for row in range(len(self._ys) - 1):
            cells = [owners[row, column] for column in columns]
            own = [held[c] if (c.row, c.column) == (row, at) else [] for at, c in enumerate(cells)]
            merges += [
                Merge(len(rows), cell.column, cell.height, cell.width)
                for cell in dict.fromkeys(cells)
                if cell.row == row and cell.height * cell.width > 1
            ]
            is_plain = all(cell.height == 1 for cell in cells)
            rows += _unstacked(own) if is_plain else [[cell_text(words) for words in own]]
        return Grid(rows, merges)


def _unstacked(cells: list[list[Word]]) -> list[list[str]]:
    """Many tables rule off only their header. Figures stacked in a cell are then rows apart."""
    stacks = [lines(words) for words in cells]
    figures = [
        stack
        for stack, words in zip(stacks, cells, strict=True)
        if len(stack) > 1
        and all(is_figure(_LEADER.sub("", line.text).rpartition(" ")[2]) for line in stack)
        and not _AMOUNT.fullmatch(cell_text(words))
    ]
    count = mode(map(len, figures)) if figures else 0
    tallest = next((stack for stack in figures if len(stack) == count), [])
    as_tall = sum(len(stack) >= len(tallest) for stack in stacks)
    if as_tall < max(2, len(cells) * 0.7) or len(figures) + len(tallest) < 4:
        tallest = []
    tops = [line.top for line in tallest[1:]]
    return [
        [cell_text([w for w in words if bisect_right(tops, w.y) == row]) for words in cells]
        for row in range(len(tops) + 1)
    ]


def _is_tabular(held: dict[Merge, list[Word]], cells: int) -> bool:
    """Not the frame around a page or its columns, and not the grid behind a chart."""
    rows = Counter(cell.row for cell in held)
    if len(rows) <= 3 and max(map(len, held.values())) > _MOST_WORDS_IN_A_LONE_ROW * len(rows):
        return False
    return (len(held) > len(rows) or len(rows) == 1 < cells) and len(held) * 8 >= cells


def _anchor(word: Word) -> float:
    """Near its start, since a long word may spill over the line into the next cell."""
    return min(word.x, word.left + word.size)


def _open(walls: list[_Line], point: float) -> bool:
    return not any(wall.start - 1 <= point <= wall.end + 1 for wall in walls)


def _joined(pieces: Iterable[_Line]) -> list[_Line]:
    """Whole lines, from the pieces that they are drawn in."""
    levels: dict[float, list[_Line]] = defaultdict(list)
    level = None
    for piece in sorted(pieces):
        if level is None or piece.at - level > _SLACK:
            level = piece.at
        levels[level].append(piece)
    joined: list[_Line] = []
    for at, group in levels.items():
        for piece in sorted(group, key=lambda piece: piece.start):
            if joined and joined[-1].at == at and joined[-1].reaches(piece.start):
                joined[-1] = joined[-1]._replace(end=max(joined[-1].end, piece.end))
            else:
                joined.append(piece._replace(at=at))
    return joined


def _connected(across: list[_Line], down: list[_Line]) -> Iterator[tuple[list[_Line], list[_Line]]]:
    groups: list[tuple[set[_Line], list[_Line]]] = []
    for post in down:
        rails = {rail for rail in across if rail.reaches(post.at) and post.reaches(rail.at)}
        posts = [post]
        for group in [group for group in groups if group[0] & rails]:
            groups.remove(group)
            rails, posts = rails | group[0], posts + group[1]
        if rails:
            groups.append((rails, posts))
    return ((sorted(rails), posts) for rails, posts in groups)


def _stops(walls: list[_Line], crossing: list[_Line]) -> list[float]:
    stops = sorted({wall.at for wall in walls})
    first, last = min(line.start for line in crossing), max(line.end for line in crossing)
    before = [first] if first < stops[0] - _SLACK * 2 else []
    after = [last] if last > stops[-1] + _SLACK * 2 else []
    return before + stops + after
