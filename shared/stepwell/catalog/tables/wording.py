"""Finds words in a column's cells."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from stepwell.catalog.values.words import folded, words_of

MAX_TERMS = 40
SHORTEST_STEM = 4

_UNSPACED = re.compile("[\u3040-\u9fff]{2,}")


def search_terms(text: str) -> list[str]:
    """A longer word loses its plural, and Chinese and Japanese go by pairs of signs."""
    plain = folded(text)
    words = words_of(_UNSPACED.sub(" ", plain))
    stems = [word.removesuffix("s") if len(word) > SHORTEST_STEM else word for word in words]
    return list(dict.fromkeys([*stems, *_pairs(plain)]))[:MAX_TERMS]


class WordIndex:
    def __init__(self, cells: Sequence[str]) -> None:
        words = [
            words_of(cell) if cell.isascii() else words_of(cell) + _pairs(cell) for cell in cells
        ]
        self._count = len(cells)
        self._vocabulary = sorted(set(chain.from_iterable(words)))
        place = {word: at for at, word in enumerate(self._vocabulary)}
        uses = np.fromiter(map(place.__getitem__, chain.from_iterable(words)), np.int32)
        owners = np.repeat(np.arange(len(cells), dtype=np.int32), np.fromiter(map(len, words), int))
        order = np.argsort(uses)
        self._owners = owners[order]
        self._starts = np.searchsorted(uses[order], np.arange(len(place) + 1))

    def holding(self, term: str) -> NDArray[np.bool_]:
        """For each cell. A longer word also matches those that begin with it."""
        last = term + "\U0010ffff" if len(term) >= SHORTEST_STEM and term.isalpha() else term
        low, high = bisect_left(self._vocabulary, term), bisect_right(self._vocabulary, last)
        held = np.zeros(self._count, dtype=bool)
        held[self._owners[self._starts[low] : self._starts[high]]] = True
        return held


def _pairs(text: str) -> list[str]:
    return [first + second for run in _UNSPACED.findall(text) for first, second in pairwise(run)]
