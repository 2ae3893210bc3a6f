"""Finds words in a column's cells."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from stepwell.catalog.values.words import folded, words_of

MAX_TERMS = 40
SHORTEST_STEM = 4


def search_terms(text: str) -> list[str]:
    """What to look for. A longer word matches as a beginning, and Chinese as pairs of signs."""
    terms: list[str] = []
    for piece in re.findall("[\u3040-\u9fff]+|[^\u3040-\u9fff]+", folded(text)):
        if len(piece) > 1 and "\u3040" <= piece[0] <= "\u9fff":
            terms += [f" {first} {second} " for first, second in pairwise(piece)]
            continue
        for word in words_of(piece):
            stem = word.removesuffix("s")
            terms.append(
                f" {stem}" if len(stem) >= SHORTEST_STEM and stem.isalpha() else f" {word} "
            )
    return list(dict.fromkeys(terms))[:MAX_TERMS]


class WordIndex:
    """All the cells' words in one string, which is quicker to build than postings, and to scan."""

    def __init__(self, cells: Sequence[str]) -> None:
        lines = [f" {' '.join(words_of(cell))} \n" for cell in cells]
        self._text = "".join(lines)
        self._ends = np.array(list(accumulate(map(len, lines))), dtype=np.int64)

    def holding(self, term: str) -> NDArray[np.bool_]:
        starts = [found.start() for found in re.finditer(re.escape(term), self._text)]
        held = np.zeros(len(self._ends), dtype=bool)
        held[np.searchsorted(self._ends, starts, side="right")] = True
        return held
