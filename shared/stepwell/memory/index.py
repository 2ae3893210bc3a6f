"""One edition of a user's facts, laid out so that a question is scored in about a millisecond."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from stepwell.knowledge.index.port import Vectors
from stepwell.knowledge.index.terms import rarity, telling_terms
from stepwell.knowledge.index.vectors import dot_products, scales_of, unit_vector
from stepwell.memory.records import Fact


class FactIndex:
    def __init__(self, facts: Sequence[Fact], model: str) -> None:
        """Only the vectors that this embedding model made are used."""
        self._facts = facts
        self._pinned = np.array([fact.pinned for fact in facts])
        self._holding: dict[str, list[int]] = defaultdict(list)
        codes: dict[int, bytes] = {}
        for row, fact in enumerate(facts):
            for term in _terms_of(fact.text):
                self._holding[term].append(row)
            if fact.meaning and fact.meaning.model == model:
                codes[row] = base64.b64decode(fact.meaning.codes)
        width = len(codes[max(codes)]) if codes else 0
        self._rows = [row for row, code in codes.items() if len(code) == width]
        joined = np.frombuffer(b"".join(codes[row] for row in self._rows), np.int8)
        self._codes = joined.reshape(len(self._rows), width)
        self._scales = scales_of(self._codes)
        self.unembedded = [fact for row, fact in enumerate(facts) if row not in codes]

    def ranked(self, question: str, vector: Sequence[float] | None) -> list[Fact]:
        """The most relevant first. Pinned facts lead, and of two equals the newer wins."""
        scores = _stretched(self._by_words(question)) + _stretched(self._by_meaning(vector))
        return [self._facts[row] for row in np.lexsort((scores, self._pinned))[::-1].tolist()]

    def _by_words(self, question: str) -> Vectors:
        scores = np.zeros(len(self._facts), dtype=np.float32)
        for term in self._holding.keys() & telling_terms(question):
            scores[self._holding[term]] += rarity(len(self._holding[term]), len(self._facts))
        return scores

    def _by_meaning(self, vector: Sequence[float] | None) -> Vectors:
        """Each fact's cosine. One that isn't embedded yet counts as average."""
        cosines = np.zeros(len(self._facts), dtype=np.float32)
        if vector and len(vector) == self._codes.shape[1]:
            known = dot_products(self._codes, unit_vector(vector)) * self._scales
            cosines[:] = known.mean()
            cosines[self._rows] = known
        return cosines


def _stretched(scores: Vectors) -> Vectors:
    """From 0 for the worst to 1 for the best."""
    stretched: Vectors = (scores - scores.min()) / (np.ptp(scores) or 1)
    return stretched


@lru_cache(maxsize=10_000)
def _terms_of(text: str) -> frozenset[str]:
    return frozenset(telling_terms(text))
