"""How big a chunk may be, and where to cut text that is bigger."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

# Sizes are in estimated tokens. MiniLM-class embedders are trained on up to 256 and take 512, and
# a small chat model pays for every token of each passage that it is given.
TARGET = 256
WHOLE = 512
"""A section or row up to this size is not cut: half an abstract answers less than all of it."""

SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]?\s+(?![a-z])|[。！？][”’」』）]?")
# Best first: between paragraphs or functions, list items, sentences, lines, clauses and words.
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (
        r"\n\r?\n(?=\S)",
        r"\n[ \t\r]*\n",
        r"\n(?= {0,8}(?:[-*+]|\d{1,3}[.)]) )",
        SENTENCE_END.pattern,
        r"\n",
        r" (?=\| )|[;,:]\s|[；，、：]",
        r"\s",
    )
)
_VISIBLE = re.compile(r"\S")


class Span(NamedTuple):
    start: int
    end: int


def tokens(text: str) -> float:
    """About four ASCII characters make a token, and one Chinese or Japanese character does."""
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    return len(text) / 4 + extra_bytes * 3 / 8


def trimmed(text: str, start: int, end: int) -> Span:
    first = _VISIBLE.search(text, start, end)
    if first is None:
        return Span(end, end)
    return Span(first.start(), start + len(text[start:end].rstrip()))


def cut(text: str, span: Span) -> Iterator[Span]:
    """The span, whole if it is small enough, or else in even pieces that end at natural breaks."""
    start, end = trimmed(text, *span)
    left = tokens(text[start:end])
    if left <= WHOLE:
        if start < end:
            yield Span(start, end)
        return
    while left > TARGET * 1.25:
        stop = _best_break(text, start, end, left / math.ceil(left / TARGET))
        yield trimmed(text, start, stop)
        following = _VISIBLE.search(text, stop, end)
        if following is None:
            return
        left -= tokens(text[start : following.start()])
        start = following.start()
    yield Span(start, end)


def _best_break(text: str, start: int, end: int, size: float) -> int:
    """The best kind of break that is near enough, and of that kind the nearest to `size`."""
    low, ideal, high = (_reach(text, start, end, size * share) for share in (0.5, 1, 1.5))
    for pattern in _BREAKS:
        if stops := [found.end() for found in pattern.finditer(text, low, high)]:
            return min(stops, key=lambda stop: abs(stop - ideal))
    return ideal


def _reach(text: str, start: int, end: int, size: float) -> int:
    """How far from `start` the text stays within `size` tokens."""
    length = min(int(size * 4), end - start)
    while (found := tokens(text[start : start + length])) > size:
        length = min(length - 1, int(length * size / found))
    return start + length
