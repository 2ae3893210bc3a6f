"""Writes rows for the model. Each row written here joins the turn's evidence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from stepwell.catalog.advice.stock import Entry, Stock
from stepwell.catalog.advice.terms import Terms
from stepwell.tasks.sources import Source
from stepwell.tasks.turn import Turn
from stepwell.tasks.wording import prompt

if TYPE_CHECKING:
    from stepwell.catalog.tables.selection import Selection

ROWS, SMALL_ROWS = 8, 3
DATASHEET = "Datasheet of "
NEAREST = 3
NAMESAKES = 4
CELL, SMALL_CELL = 200, 40


class Listing:
    def __init__(self, turn: Turn, terms: Terms) -> None:
        self._turn = turn
        self._terms = terms
        self._small = turn.profile.small

    def matches(
        self, stock: Stock, selection: "Selection", count: int = ROWS, start: int = 0
    ) -> str:
        labels = [condition.label for condition in selection.conditions]
        labels += [f'the words "{selection.text}"'] if selection.text else []
        conditions = " and ".join(labels) or "no condition"
        if total := len(selection.places):
            items = selection.items(start, min(count, SMALL_ROWS) if self._small else count)
            head = prompt(
                __package__, "matches", conditions=conditions, total=total, listed=len(items)
            )
        else:
            items, head = (
                selection.nearest(NEAREST),
                prompt(__package__, "no_match", conditions=conditions),
            )
        rows = (self.row(entry, selection.misses(entry.item)) for entry in stock.entries(items))
        return "\n".join([head, *rows])

    def named(self, stocks: Sequence[Stock], name: str) -> str:
        if found := [entry for stock in stocks for entry in stock.called(name, NAMESAKES)]:
            return self.rows(prompt(__package__, "named", name=name), found)
        similar = [
            entry
            for stock in stocks
            for entry in stock.entries(stock.select(prefer=name).best_worded(NEAREST))
        ]
        absent = prompt(__package__, "not_named", name=name)
        return (
            self.rows(f"{absent} {prompt(__package__, 'similar')}", similar) if similar else absent
        )

    def rows(self, head: str, entries: Sequence[Entry]) -> str:
        return "\n".join([head, *map(self.row, entries)])

    def row(self, entry: Entry, misses: Sequence[str] = (), *, whole: bool = False) -> str:
        longest = None if whole else SMALL_CELL if self._small else CELL
        cells = {name: _cut(text, longest) for name, text in entry.item.shown.items()}
        text = "; ".join(f"{name}: {cell}" for name, cell in cells.items())
        missed = "; ".join(dict.fromkeys([*misses, *self._terms.misses(entry)]))
        line = f"[{self._cite(entry, entry.item.title, text)}] id {entry.id}; {text}"
        return f"{line}; MISSES {missed}" if missed else line

    def datasheet(self, entry: Entry, text: str) -> str:
        title = DATASHEET + entry.item.title
        return f"[{self._cite(entry, title, text)}] {title}\n{text}"

    def _cite(self, entry: Entry, title: str, text: str) -> int:
        return self._turn.evidence.number(
            Source(kind="item", path=entry.id, title=title, text=text)
        )


def _cut(text: str, longest: int | None) -> str:
    """At a space, so that no figure is cut into another."""
    if longest is None or len(text) <= longest:
        return text
    return f"{text[:longest].rpartition(' ')[0] or text[:longest]}…"
