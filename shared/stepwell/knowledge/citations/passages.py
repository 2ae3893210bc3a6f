"""A source, taken apart into the sentences that a claim can rest on."""

import re
from dataclasses import dataclass
from functools import cached_property

from stepwell.knowledge.chunking.sizing import Span, trimmed
from stepwell.knowledge.citations.sentences import statements
from stepwell.knowledge.citations.wording import Wording
from stepwell.tasks.sources import Citation, Source

_TABLE_HEADER = re.compile(r"^\|.*(?=\n\| ?:?-)", re.M)
_SCALE_NOTE = re.compile(
    r"(?:\bin |[$€£(] ?)(?:thousand|million|billion|[mb]n?\b)|['’]000|(?:单位|[(（]).{0,6}[千万亿]",
    re.I,
)


@dataclass(frozen=True, eq=False)
class Sentence:
    n: int
    """The number of its source."""
    span: Span
    wording: Wording
    cells: tuple[tuple[Wording, Wording], ...] = ()
    """If it is a table's row, each column's name and value."""


class Passage:
    def __init__(self, n: int, source: Source) -> None:
        self.n = n
        self.source = source
        located = source.start is not None and source.end is not None
        length = (source.end or 0) - (source.start or 0) if located else len(source.text)
        self._header, self.body = _split(source.text, len(source.text) - length)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """A table's header is not among them: it is the setting of each row."""
        sentences = []
        headers = _TABLE_HEADER.findall(self._header)
        header = headers[-1] if headers else ""
        for span in statements(self.body):
            text = self.body[span.start : span.end]
            if _TABLE_HEADER.match(self.body, span.start):
                header = text
            elif text.strip("|-: "):
                row = zip(_cells(header), _cells(text), strict=False) if text[0] == "|" else ()
                sentences.append(Sentence(self.n, span, Wording(text), tuple(row)))
        return sentences

    @cached_property
    def setting(self) -> Wording:
        """What holds for each sentence: the document's name, the headings, a table's header."""
        headers = _TABLE_HEADER.findall(self.body)
        return Wording("\n".join([self.source.path, self.source.title, self._header, *headers]))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.setting.terms).union(*(s.wording.terms for s in self.sentences))

    @cached_property
    def language(self) -> str | None:
        return Wording(self.body[:2000]).language

    @cached_property
    def implies_scale(self) -> bool:
        """Whether its `5` may mean `5 million`. A table may say so far from these rows."""
        has_rows = any(self.body.startswith("|", each.span.start) for each in self.sentences)
        return has_rows or bool(_SCALE_NOTE.search(f"{self.source.title}\n{self.source.text}"))

    def cite(self, spans: list[Span]) -> Citation:
        """Quotes from the first of these spans to the last, or with none, the whole passage."""
        start = min((span.start for span in spans), default=0)
        end = max((span.end for span in spans), default=len(self.body))
        start, end = trimmed(self.body, start, end)
        source, base = self.source, self.source.start
        return Citation(
            n=self.n,
            kind=source.kind,
            document_id=source.document_id,
            revision=source.revision,
            path=source.path,
            title=source.title if source.kind == "item" else "",
            quote=self.body[start:end],
            page=source.page,
            start=None if base is None else base + start,
            end=None if base is None else base + end,
        )


def _split(text: str, at: int) -> tuple[str, str]:
    return text[: max(at, 0)], text[max(at, 0) :]


def _cells(row: str) -> list[Wording]:
    return [Wording(cell) for cell in re.split(r"(?<!\\)\|", row)]
