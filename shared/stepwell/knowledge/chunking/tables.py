"""A table's chunks: a summary, and its rows in small groups under their header."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from stepwell.knowledge.chunking.outline import Table
from stepwell.knowledge.chunking.sizing import TARGET, WHOLE, Span, cut, tokens

ROWS_TARGET = TARGET / 2
"""Rows are unrelated facts, and a vector of many of them finds none."""
LONGEST_LEAD = WHOLE

_BAR = re.compile(r"(?<!\\)\|")
_NUMBER = re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,14}|0)(?:\.\d+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_EXAMPLES = 5
_LONGEST_VALUE = 40


def header_of(markdown: str, table: Table) -> str:
    """What stands above each group of rows. A header too long to repeat is cut short."""
    header = markdown[table.header.start : table.header.end]
    if tokens(header) > ROWS_TARGET:
        # Much of it may be padding that lines the columns up.
        names = [name[:_LONGEST_VALUE] for name in _cells(header.splitlines()[0])]
        header = f"| {' | '.join(names)} |\n|{'-|' * len(names)}"
    return _clipped(header, LONGEST_LEAD) + "\n"


def row_groups(markdown: str, table: Table, page_at: Callable[[int], int | None]) -> Iterator[Span]:
    """Runs of whole rows from one page. Only a row that is too big alone is cut."""
    start, end, size = table.rows[0].start, table.rows[0].start, 0.0
    for row in table.rows:
        weight = tokens(markdown[row.start : row.end])
        if size and (size + weight > ROWS_TARGET or page_at(row.start) != page_at(start)):
            yield from cut(markdown, Span(start, end))
            start, size = row.start, 0
        end, size = row.end, size + weight
    yield from cut(markdown, Span(start, end))


def summary_of(markdown: str, table: Table) -> str:
    """The table's size and what each column holds, for questions about the table as a whole."""
    names = _cells(markdown[table.header.start : table.header.end].splitlines()[0])
    columns: list[Counter[str]] = [Counter() for _ in names]
    for row in table.rows:
        for column, value in zip(columns, _cells(markdown[row.start : row.end]), strict=False):
            if value:
                column[value] += 1
    lines = [f"Table of {_count(len(table.rows), 'row')} and {_count(len(names), 'column')}."]
    lines += [
        f"{name[:_LONGEST_VALUE] or f'Column {number}'}: {_described(column)}"
        for number, (name, column) in enumerate(zip(names, columns, strict=True), start=1)
        if column
    ]
    return _clipped("\n".join(lines), TARGET) + "\n"


def _described(column: Counter[str]) -> str:
    if len(column) > _EXAMPLES:
        if all(map(_NUMBER.fullmatch, column)):
            return _range(sorted(column, key=lambda value: float(value.replace(",", ""))))
        if all(map(_DATE.fullmatch, column)):
            return _range(sorted(column))
    examples = "; ".join(value[:_LONGEST_VALUE] for value, _ in column.most_common(_EXAMPLES))
    others = len(column) - _EXAMPLES
    return f"{examples} and {others:,} more" if others > 0 else examples


def _range(ordered: Sequence[str]) -> str:
    return f"from {ordered[0]} to {ordered[-1]}"


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _BAR.split(row.strip().removeprefix("|").removesuffix("|"))]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _clipped(text: str, size: float) -> str:
    while tokens(text) > size:
        text = text[: len(text) * 9 // 10] + "…"
    return text
