"""Things on a page. Lengths are in points, with the text upright and y growing downward."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from stepwell.knowledge.reading.markdown import UNSPACED, space_between
from stepwell.knowledge.reading.tables import Grid

SOFT_HYPHEN = "\u00ad"
"""Stands for a hyphen at the end of a line, until we know whether it belongs to the word."""

_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
_PHRASE_GAP = 0.8  # times the type size: wider than a space, narrower than a gutter


@dataclass
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass
class Word(Box):
    text: str
    size: float
    bold: bool
    order: int
    """Its place among the page's drawing instructions."""
    after_space: bool


@dataclass
class Phrase(Box):
    """Words side by side, from the left: a line, or a part of one between wide gaps."""

    words: list[Word]

    @cached_property
    def text(self) -> str:
        backward = sum(bool(_RIGHT_TO_LEFT.match(word.text)) for word in self.words)
        words = self.words[::-1] if backward * 2 > len(self.words) else self.words
        return words[0].text + "".join(_space(a, b) + b.text for a, b in pairwise(words))

    @cached_property
    def size(self) -> float:
        sizes: Counter[float] = Counter()
        for word in self.words:
            sizes[word.size] += len(word.text)
        return sizes.most_common(1)[0][0]

    @cached_property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if any(map(str.isalpha, word.text)))

    @cached_property
    def parts(self) -> list["Phrase"]:
        runs: list[list[Word]] = []
        right = -math.inf
        for word in self.words:
            if word.left - right > _PHRASE_GAP * max(word.size, self.size):
                runs.append([])
            runs[-1].append(word)
            right = max(right, word.right)
        return [phrase(run) for run in runs]


@dataclass
class Table(Box):
    grid: Grid
    column_edges: list[float]


Boxed = TypeVar("Boxed", bound=Box)


def bounds(boxes: Sequence[Box]) -> tuple[float, float, float, float]:
    return (
        min(box.left for box in boxes),
        min(box.top for box in boxes),
        max(box.right for box in boxes),
        max(box.bottom for box in boxes),
    )


def phrase(words: list[Word]) -> Phrase:
    return Phrase(*bounds(words), words)


def bands(boxes: Iterable[Boxed]) -> list[list[Boxed]]:
    """The boxes in groups that are level with each other, from the top."""
    groups: list[list[Boxed]] = []
    bottom = 0.0
    for box in sorted(boxes, key=lambda box: box.top):
        if not groups or box.top > bottom - min(box.height * 0.4, 5):
            groups.append([])
            bottom = box.bottom
        groups[-1].append(box)
        bottom = max(bottom, box.bottom)
    return groups


def lines(words: Iterable[Word]) -> list[Phrase]:
    """The words as lines, from the top. Raised and lowered ones stay with their line."""
    rows: list[list[Word]] = []
    level = None
    for word in sorted(words, key=lambda word: word.y):
        if level is None or word.y - level.y > 0.55 * max(word.size, level.size):
            rows.append([])
            level = word
        elif word.size > level.size:
            level = word
        rows[-1].append(word)
    return [phrase(sorted(row, key=lambda word: word.left)) for row in rows]


def run_together(texts: Iterable[str]) -> str:
    """Lines as the one line that they were wrapped from."""
    pieces: list[str] = []
    for text in filter(None, texts):
        if pieces and re.search(r"[^\W\d_]-$", pieces[-1][-2:]) and text[0].islower():
            pieces[-1] = pieces[-1][:-1] + SOFT_HYPHEN
        elif pieces and not re.search(rf"\S[-–—/]$|{SOFT_HYPHEN}$", pieces[-1][-2:]):
            pieces.append(space_between(pieces[-1], text))
        pieces.append(text)
    return "".join(pieces)


def _space(before: Word, word: Word) -> str:
    gap = max(word.left - before.right, before.left - word.right) / max(word.size, before.size)
    if UNSPACED.match(before.text[-1]) or UNSPACED.match(word.text[0]):
        return " " if gap > 0.45 else ""
    is_raised = word.size < before.size * 0.85 and word.bottom < before.bottom - before.size * 0.25
    if is_raised and gap <= 0.15 and word.text[0].isdigit():
        return "^"  # Else a footnote's mark or a power would change the number before it.
    return " " if gap > 0.15 or (word.after_space and gap > 0.03) else ""
