"""A review's table. Its counts are always of every document, however many rows a page shows."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from stepwell.knowledge.library.records import Document
from stepwell.knowledge.retrieval.exhibits import label
from stepwell.knowledge.tools.review.notes import Brief, Cell, Notes, column_key
from stepwell.models.tokens import estimate_tokens
from stepwell.tasks.sources import Evidence, Source

NOT_STATED = "not stated"
MOST_TALLIED = 8
MOST_VALUES = 5

_YES_OR_NO = re.compile(r"(?:yes|no)(?=$|[,.;:(]| [-–—(])", re.I)


class Report:
    def __init__(
        self, brief: Brief, documents: Sequence[Document], notes: Mapping[str, Notes]
    ) -> None:
        self._columns = brief.columns
        self._notes = {
            d.id: notes[d.id] for d in documents if d.id in notes and notes[d.id].finished
        }
        self._errors = {
            document.id: _why_unread(document, notes.get(document.id))
            for document in documents
            if document.id not in self._notes
        }
        self._documents = sorted(documents, key=lambda d: (self._rank(d), d.path.casefold(), d.id))

    def page(self, start: int, tokens: int, evidence: Evidence) -> tuple[str, bool]:
        """What the model reads, and whether rows remain after it."""
        rows: list[str] = []
        for document in self._documents[start - 1 :]:
            if tokens <= 0:
                break
            rows.append(self._row(document, evidence))
            tokens -= estimate_tokens(rows[-1])
        total, end = len(self._documents), start - 1 + len(rows)
        extent = f"All {total} rows follow."
        if len(rows) < total:
            extent = f"Only rows {start} to {end} of {total} follow." if rows else "No more rows."
        if end < total:
            extent += (
                f" Call again with the same question and fields and start={end + 1} for more; "
                "nothing is read twice. If you stop early, say that your list is partial and that "
                "the whole table is in this tool's log."
            )
        return "\n".join([*self._summary(), extent, "", *self._header(), *rows]), end < total

    def whole(self) -> list[str]:
        """Every line of the table, for a person."""
        return [*self._header(), *(self._row(document, None) for document in self._documents)]

    def _summary(self) -> Iterator[str]:
        total = len(self._documents)
        yield f"Read {len(self._notes)} of {total} documents; {len(self._errors)} failed."
        for column in self._columns:
            tally = Counter(_gist(_cells(notes, column)) for notes in self._notes.values())
            if 0 < len(tally) <= MOST_TALLIED:
                counts = "; ".join(f"{label(value)}: {n}" for value, n in tally.most_common())
                yield f"Counts for {label(column)}: {counts}."

    def _rank(self, document: Document) -> int:
        """What was found comes first, so that the first page holds the most."""
        if document.id in self._errors:
            return 1
        gist = _gist(_cells(self._notes[document.id], self._columns[0]))
        return {"no": 2, NOT_STATED: 3}.get(gist, 0)

    def _header(self) -> list[str]:
        names = ["document", *map(label, self._columns)]
        return [_line(names), _line(["---"] * len(names))]

    def _row(self, document: Document, evidence: Evidence | None) -> str:
        if error := self._errors.get(document.id):
            blanks = [""] * (len(self._columns) - 1)
            return _line([label(document.path), f"FAILED: {label(error)}", *blanks])
        notes = self._notes[document.id]

        def written(cell: Cell) -> str:
            if cell.quote is None:
                return f"{label(cell.value)} (no quote)"
            source = Source(
                document_id=document.id,
                revision=notes.revision,
                path=document.path,
                title=document.title,
                text=cell.quote.text,
                page=cell.quote.page,
                start=cell.quote.start,
                end=cell.quote.start + len(cell.quote.text),
            )
            return label(cell.value) + (f" [{evidence.number(source)}]" if evidence else "")

        def column_of(cells: list[Cell]) -> str:
            more = [f"and {len(cells) - MOST_VALUES} more"] if len(cells) > MOST_VALUES else []
            return "; ".join([*map(written, cells[:MOST_VALUES]), *more]) or NOT_STATED

        values = [column_of(_cells(notes, column)) for column in self._columns]
        return _line([label(document.path), *values])


def _cells(notes: Notes, column: str) -> list[Cell]:
    """Pieces that lack a clause may each say "no", so a value with a quote overrules them."""
    cells = [cell for cell in notes.cells if cell.column == column_key(column)]
    distinct: dict[str, Cell] = {}
    for cell in [cell for cell in cells if cell.quote] or cells:
        distinct.setdefault(cell.value.casefold(), cell)
    return list(distinct.values())


def _gist(cells: Sequence[Cell]) -> str:
    values = (found[0] if (found := _YES_OR_NO.match(c.value)) else c.value for c in cells)
    return " / ".join(sorted({value.casefold() for value in values})) or NOT_STATED


def _why_unread(document: Document, notes: Notes | None) -> str:
    return (notes.error if notes else document.error) or "It is still being indexed."


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
