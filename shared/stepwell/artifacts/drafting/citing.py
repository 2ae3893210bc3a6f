"""Checks a document's marks as an answer's are checked, and numbers its sources from 1."""

from collections.abc import Iterator, Mapping

from stepwell.artifacts.document import Heading, Paragraph, Span, clean
from stepwell.knowledge.citations.checker import check
from stepwell.knowledge.citations.marks import find_marks
from stepwell.knowledge.citations.meaning import Meaning
from stepwell.tasks.sources import Citation, Source

LONGEST_QUOTE = 240


class Citing:
    def __init__(self, sources: Mapping[int, Source] | None, meaning: Meaning) -> None:
        """With no `sources` there is nothing to check against, and `[1]` is only text."""
        self._sources = sources
        self._meaning = meaning
        self._cited: list[Citation] = []
        self.numbers: dict[int, int] = {}
        """From the task's number for a source to the document's."""
        self.dropped: set[int] = set()
        """Marks that stood somewhere that their source doesn't support."""

    @property
    def checks(self) -> bool:
        return self._sources is not None

    async def checked(self, markdown: str) -> str:
        if self._sources is None or not markdown:
            return markdown
        answer = await check(markdown, self._sources, meaning=self._meaning)
        by_number = {citation.n: citation for citation in answer.citations}
        # The check also adds marks where wording fits. Nobody vouches for those in a document.
        pairs = zip(markdown.split("\n"), answer.text.split("\n"), strict=True)
        text = "\n".join(checked if self.marks_in(line) else line for line, checked in pairs)
        before, after = self.marks_in(markdown), self.marks_in(text)
        self.dropped |= {n for n in before if before.count(n) > after.count(n)}
        for n in after:
            if n in by_number and n not in self.numbers:
                self._cited.append(by_number[n])
                self.numbers[n] = len(self._cited)
        return text

    def marks_in(self, text: str) -> list[int]:
        lines = text.split("\n")
        return [
            n for s in lines for marks in find_marks(s, self._sources or ()) for n in marks.numbers
        ]

    def source_list(self, level: int, *, chinese: bool) -> Iterator[Heading | Paragraph]:
        if self._cited:
            yield Heading(level, (Span("参考来源" if chinese else "Sources"),))
        for n, citation in enumerate(self._cited, 1):
            page = f"，第 {citation.page} 页" if chinese else f", page {citation.page}"
            path, quote = clean(citation.path), " ".join(clean(citation.quote).split())
            quote = quote if len(quote) <= LONGEST_QUOTE else quote[:LONGEST_QUOTE].rstrip() + "…"
            line = (
                Span(f"[{n}] "),
                Span(path, bold=True, link=path if citation.kind == "web" else None),
                Span(f"{page if citation.page else ''}: “{quote}”"),
            )
            yield Paragraph(line, "source", number=n)
