"""Cuts English and Chinese text into sentences, keeping their places."""

import re
from collections.abc import Iterator

from stepwell.knowledge.chunking.sizing import Span, trimmed

LONGEST = 600
"""In characters. Text that runs on without a full stop is cut here, to keep quotes short."""

CLOSERS = "\"'”’)）」』*_"
_END = re.compile(rf"(?<![.!?])[.!?]+[{CLOSERS}]*(?=\s+[^\sa-z]|\s*$)|[。！？]+[{CLOSERS}]*")
_ABBREVIATION = re.compile(
    r"(?:(?<![\w°'’])[A-Z]|\b(?:[A-Za-z]\.)+[A-Za-z]|^\W*\d{1,3}(?:\.\d+)*|\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt"
    r"|Jr|Sr|Rev|Gen|Inc|Ltd|Co|Corp|No|Fig|Art|Sec|Vol|vs?|cf|ca?|pp?|al|approx"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec))$"
)
# A line break inside a paragraph is only wrapping.
_BLOCK_BREAK = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*+>|#]|\d{1,3}[.)] ))|(?<=\|)\r?\n")


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The sentences of one paragraph or line."""
    end = len(text) if end is None else end
    for stop in _END.finditer(text, start, end):
        before = text[max(start, stop.start() - 20) : stop.start()]
        if stop[0] != "." or not _ABBREVIATION.search(before):
            yield trimmed(text, start, stop.end())
            start = stop.end()
    if text[start:end].strip():
        yield trimmed(text, start, end)


def statements(markdown: str) -> Iterator[Span]:
    """The sentences, headings, list items and table rows of a passage."""
    start = 0
    for end in [*(found.start() for found in _BLOCK_BREAK.finditer(markdown)), len(markdown)]:
        block = trimmed(markdown, start, end)
        is_row = markdown.startswith("|", block.start)
        for span in [block] if is_row else sentences(markdown, *block):
            yield from [span] if is_row else _shortened(markdown, span)
        start = end


def _shortened(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    while end - start > LONGEST:
        breaks = (text.rfind(gap, start + LONGEST // 2, start + LONGEST) for gap in "\n;；，, ")
        stop = next((place + 1 for place in breaks if place > 0), start + LONGEST)
        yield trimmed(text, start, stop)
        start = stop
    yield trimmed(text, start, end)
