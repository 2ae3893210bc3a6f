"""Answers a query exactly. A cell with no value meets no condition, as in SQL."""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stepwell.catalog.tables.columns import Column, column_named
from stepwell.catalog.tables.conditions import Condition, check_settled, condition_for
from stepwell.catalog.tables.items import Item
from stepwell.catalog.tables.rows import Cells, Floats, Mask, Places, Rows
from stepwell.catalog.tables.wording import search_terms
from stepwell.tasks.cards import Constraint

TITLE_WEIGHT = 2
WRONG_CATEGORY = 10
"""A phone is never the nearest thing to a laptop, however many other wishes it meets."""

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DIRECTED = re.compile(
    r"(?P<minus>-)?(?P<name>.*?)(?:[ :](?:asc|(?P<desc>desc))(?:ending)?)?", re.I
)


@dataclass
class Selection:
    rows: Rows
    columns: Sequence[Column]
    """Those that the asker may see. No other can be tested, sorted by or searched."""
    where: Sequence[Constraint] = ()
    text: str = ""
    """Words that a row must all hold."""
    order_by: str | None = None
    """A column, with `-` before it for the largest first."""
    prefer: str = ""
    """Words that only bring a row forward."""
    conditions: list[Condition] = field(init=False)

    def __post_init__(self) -> None:
        self.conditions = [condition_for(each, self.columns) for each in self.where]

    @cached_property
    def places(self) -> Places:
        """Every matching row, in order. Equals stay in the order of the file."""
        matching = self._holds_text.copy()
        for passing in self._passing:
            matching &= passing
        return self._sorted(np.flatnonzero(matching))

    def items(self, start: int, count: int) -> list[Item]:
        return self._items(self.places[start : start + count])

    def nearest(self, count: int) -> list[Item]:
        """The rows that miss the fewest conditions, and those by the least."""
        distance = np.where(self._holds_text, 0.0, 2.0)
        for condition, passing in zip(self.conditions, self._passing, strict=True):
            cells = self.rows.cells[condition.column.name]
            distance += np.where(passing, 0, 1 + _gaps(condition, cells)[cells.codes])
        return self._items(self._sorted(np.arange(len(self.rows)), distance)[:count])

    def misses(self, item: Item) -> list[str]:
        missed = [
            f"{condition.label} (it has {item.shown.get(condition.column.name, 'no value')})"
            for condition, passing in zip(self.conditions, self._passing, strict=True)
            if not passing[item.place]
        ]
        return missed if self._holds_text[item.place] else [*missed, f'the words "{self.text}"']

    def best_worded(self, count: int) -> list[Item]:
        """The matching rows that hold any of the preferred words."""
        return self._items(self.places[self._relevance[self.places] > 0][:count])

    @cached_property
    def _passing(self) -> list[Mask]:
        found = [(each, self.rows.cells[each.column.name]) for each in self.conditions]
        return [_verdicts(condition, cells)[cells.codes] for condition, cells in found]

    @cached_property
    def _holds_text(self) -> Mask:
        holding = np.ones(len(self.rows), dtype=bool)
        for term in search_terms(self.text):
            holding &= self._weights[term] > 0
        return holding

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        terms = {*search_terms(self.text), *search_terms(self.prefer)}
        weights = {term: np.zeros(len(self.rows)) for term in terms}
        for column in self.columns:
            if column.role in ("link", "image"):
                continue
            cells, weight = (
                self.rows.cells[column.name],
                1 + (column.role == "title") * TITLE_WEIGHT,
            )
            for term, best in weights.items():
                if (held := cells.words.holding(term)).any():
                    np.maximum(best, held[cells.codes] * weight, out=best)
        return weights

    @cached_property
    def _relevance(self) -> Floats:
        """A rare word counts for more than one that most rows hold."""
        scores = np.zeros(len(self.rows))
        for _, weights in sorted(self._weights.items()):
            scores += weights * np.log(1 + len(self.rows) / (1 + np.count_nonzero(weights)))
        return scores

    def _sorted(self, places: Places, first_by: Floats | None = None) -> Places:
        keys = [-self._relevance] if self._weights else []
        if self.order_by:
            keys.append(self._sort_key(self.order_by))
        if first_by is not None:
            keys.append(first_by)
        return places[np.lexsort([key[places] for key in keys])] if keys else places

    def _sort_key(self, order_by: str) -> Floats:
        """NaN sorts last, so empty cells do, in either direction."""
        name, descending = order_by, False
        directed = _DIRECTED.fullmatch(order_by)
        if directed and all(column.name != order_by for column in self.columns):
            name, descending = directed["name"], bool(directed["minus"] or directed["desc"])
        column = column_named(self.columns, name)
        check_settled(column)
        cells = self.rows.cells[column.name]
        key = (cells.alphabetical if column.type == "text" else cells.numbers)[cells.codes]
        return -key if descending else key

    def _items(self, places: Iterable[np.intp]) -> list[Item]:
        return [self.rows.item_at(int(place)) for place in places]


def _verdicts(condition: Condition, cells: Cells) -> Mask:
    """For each distinct cell."""
    op, is_text = condition.op, condition.column.type == "text"
    if op == "contains":
        [part] = condition.texts
        return _each([part in text and text != "" for text in cells.folded])
    if op in _COMPARISONS:
        return _each(_COMPARISONS[op](cells.numbers, condition.numbers[0]))
    wanted = set(condition.texts)
    filled = _each(list(map(bool, cells.texts))) if is_text else ~np.isnan(cells.numbers)
    if op != "in" and not (wanted or condition.numbers):
        return filled if op == "!=" else ~filled
    if is_text:
        equal = _each([text in wanted for text in cells.folded])
    else:
        equal = np.isin(cells.numbers, condition.numbers)
    return filled & (~equal if op == "!=" else equal)


def _each(verdicts: Sequence[bool] | Mask) -> Mask:
    return np.asarray(verdicts, dtype=bool)


def _gaps(condition: Condition, cells: Cells) -> Floats:
    """How far each distinct cell is from meeting the condition, mostly from 0 to 1."""
    if not condition.numbers or condition.column.type == "boolean":
        return np.full(
            len(cells.texts), WRONG_CATEGORY if condition.column.role == "category" else 1
        )
    gaps = np.ones(len(cells.texts))
    for bound in condition.numbers:
        scale = 365 if condition.column.type == "date" else abs(bound) or 1
        distance = np.abs(cells.numbers - bound)
        gaps = np.fmin(gaps, distance / (distance + scale))
    return gaps
