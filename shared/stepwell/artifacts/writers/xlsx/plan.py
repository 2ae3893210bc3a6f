"""Deals blocks out to sheets: one for each table, and one before them for the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from stepwell.artifacts.document import (
    Cell,
    Chart,
    Document,
    Heading,
    Paragraph,
    Picture,
    Span,
    Table,
    plain,
)

LONGEST_NAME = 31


@dataclass
class Sheet:
    name: str
    table: Table
    """Its header is row 1, so that a formula's author knows where each cell will be."""
    charts: list[Chart] = field(default_factory=list)


@dataclass
class Book:
    overview_name: str
    overview: list[Heading | Paragraph | Picture]
    sheets: list[Sheet]


def deal(document: Document) -> Book:
    book = Book("概览" if document.chinese else "Overview", [], [])
    by_header: dict[int, Sheet] = {}
    heading, waiting = "", list[Heading]()
    for block in document.blocks:
        if isinstance(block, Heading):
            heading = plain(block.line)
            waiting = [*waiting, block]
        elif isinstance(block, Paragraph | Picture):
            book.overview += [*waiting, block]
            waiting = []
        elif isinstance(block, Table | Chart):
            table = block if isinstance(block, Table) else block.table
            if id(table.header) not in by_header:
                title = block.title if isinstance(block, Chart) else ""
                taken = [book.overview_name, *(sheet.name for sheet in book.sheets)]
                name = _name(title or heading or document.title, taken)
                book.sheets.append(Sheet(name, _with_marks_apart(table, document.chinese)))
                by_header[id(table.header)] = book.sheets[-1]
                if waiting and plain(waiting[-1].line) == name:
                    waiting.pop()
            if isinstance(block, Chart):
                by_header[id(table.header)].charts.append(block)
    book.overview += waiting
    return book


def _name(wanted: str, taken: Sequence[str]) -> str:
    """Excel refuses some characters, long names, the same name twice, and `History`."""
    base = " ".join(re.sub(r"[\[\]:*?/\\\U00010000-\U0010ffff]", " ", wanted).split())
    used = {name.lower() for name in (*taken, "History")}
    endings = ("", *(f" {n}" for n in range(2, len(used) + 3)))
    names = ((base[: LONGEST_NAME - len(end)].strip("' ") or "Table") + end for end in endings)
    return next(name for name in names if name.lower() not in used)


def _with_marks_apart(table: Table, chinese: bool) -> Table:
    """Citation marks get their own column: beside a number, one would make it text."""
    rows = (table.header, *table.rows)
    marks = [tuple(Span(s.text) for cell in row for s in cell.line if s.cites) for row in rows]
    if not any(marks):
        return table
    marks[0] = (Span("来源" if chinese else "Source"), *marks[0])
    header, *body = (
        [
            *(Cell(tuple(s for s in c.line if not s.cites), c.figure, c.formula) for c in row),
            Cell(line),
        ]
        for row, line in zip(rows, marks, strict=True)
    )
    return Table(header, body)
