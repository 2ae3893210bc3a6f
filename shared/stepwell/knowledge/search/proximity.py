"""Lifts keyword hits in which the query's words stand side by side, as they do in the query.

Doing this to the best few costs less than positions in the index, and suits every back end.
"""

from dataclasses import replace
from itertools import pairwise

from stepwell.knowledge.index.port import Candidate, Matches
from stepwell.knowledge.search.passages import words_of

DEPTH = 20
LIFT = 0.3
"""What a hit's score gains if it holds the whole query as a phrase."""


def by_proximity(query: str, matches: Matches) -> list[Candidate]:
    weights = {
        pair: sum(matches.rarity.get(term, 0) for term in pair)
        for pair in pairwise(words_of(query))
    }
    total = sum(weights.values())

    def lifted(candidate: Candidate) -> Candidate:
        held = weights.keys() & pairwise(words_of(candidate.chunk.search_text))
        share = sum(weights[pair] for pair in held) / total if total else 0
        return replace(candidate, score=candidate.score * (1 + LIFT * share))

    head = sorted(map(lifted, matches.candidates[:DEPTH]), key=lambda each: -each.score)
    return head + matches.candidates[DEPTH:]
