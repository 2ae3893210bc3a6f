"""Decides which sources a claim should cite."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from stepwell.knowledge.citations.claims import Claim
from stepwell.knowledge.citations.meaning import Meaning
from stepwell.knowledge.citations.passages import Passage, Sentence
from stepwell.knowledge.citations.support import NEAR_COPY, Support, weigh
from stepwell.knowledge.citations.wording import Wording

# The model's own choice is evidence too, so keeping a mark takes less than giving one.
KEEP = 0.45
GIVE = 0.58
PLAIN = 0.9
OUTDONE = 0.2
"""A mark that isn't plainly right moves to a source that is better by this much."""
LENIENCE = 0.2
"""How much less a claim needs if it has half of `LONG` terms, or fewer."""
LONG = 12
CHANCE_OVERLAP = 0.1
"""Outside English, terms include characters and function words, which any two texts share."""
SHORT = 2.5
"""A claim that says less, such as "Yes" or "308", is read together with the question."""
TERSE = 4
CANDIDATES = 8


class Judge:
    def __init__(self, passages: Mapping[int, Passage], question: str, meaning: Meaning) -> None:
        self._passages = passages
        self._question = Wording(question[:2000])
        self._meaning = meaning
        self._wording = cache(Wording)
        self._spread = Counter(term for passage in passages.values() for term in passage.terms)

    def doubts(self, claims: Sequence[Claim]) -> Iterator[str]:
        """The texts to embed, for the claims that their wording doesn't settle."""
        for claim in sorted(claims, key=lambda claim: not claim.marks.numbers):
            verdict = self.decide(claim).values()
            if not verdict or any(each.blind or each.score < NEAR_COPY for each in verdict):
                yield self._wording(claim.text).text
                for passage in self._candidates(claim):
                    yield from (sentence.wording.text for sentence in passage.sentences)

    def decide(self, claim: Claim) -> dict[int, Support]:
        """The sources to cite, by number."""
        wording = self._wording(claim.text)
        marked = [n for n in claim.marks.numbers if n in self._passages]
        supports = {n: self._weigh(wording, [self._passages[n]]) for n in marked}
        if marked and all(s.score >= PLAIN and not s.contradicted for s in supports.values()):
            return supports
        others = (passage for passage in self._candidates(claim) if passage.n not in marked)
        supports |= {passage.n: self._weigh(wording, [passage]) for passage in others}
        sound = {n: support for n, support in supports.items() if not support.contradicted}
        given = {n: support for n, support in sound.items() if self._earns(claim, support)}
        best = max(given, key=lambda n: given[n].score, default=None)
        bar = min(given[best].score - OUTDONE, PLAIN) if best is not None else 0

        kept = {n: sound[n] for n in marked if n in sound and self._holds(wording, sound[n], bar)}
        if len(marked) > max(1, len(kept)):
            kept = self._together(wording, marked, max(bar, GIVE)) | kept
        if kept or best is None:
            return {n: kept[n] for n in marked if n in kept}
        rivals = [n for n in given if given[n].blind and given[n].score == given[best].score]
        return {best: given[best]} if len(rivals) < 2 else {}

    def _holds(self, wording: Wording, support: Support, bar: float) -> bool:
        """Whether a mark that the model wrote may stay."""
        if support.blind or support.score < bar:
            return support.score >= bar
        # A short sentence can be reworded until little is left but its names. A long one can't.
        passages = {self._passages[sentence.n] for sentence in support.sentences}
        has_its_names = all(any(name in p.terms for p in passages) for name in wording.proper_names)
        shortness = min(1, max(0, 2 - 2 * wording.weight / LONG)) if has_its_names else 0
        needed = KEEP - shortness * LENIENCE
        if wording.language != "en":
            return support.score >= needed + CHANCE_OVERLAP
        return support.score >= needed or (shortness == 1 and (support.closeness or 0) >= needed)

    def _earns(self, claim: Claim, support: Support) -> bool:
        wording = self._wording(claim.text)
        if support.blind:
            # Names and figures tell which source was meant, and not that it says the same.
            return bool(claim.marks.numbers) and support.score == 1 and len(wording.names) > 1
        if wording.weight < SHORT and not self._stands_in_one_sentence(wording, support):
            return False
        # In "Cats ride free", one word that the source lacks changes everything.
        needed = NEAR_COPY if SHORT <= wording.weight <= TERSE else GIVE
        return support.score >= needed and bool(support.sentences) and wording.weight > 0

    def _stands_in_one_sentence(self, wording: Wording, support: Support) -> bool:
        """A few words, and above all a few Chinese characters, lie scattered in any passage."""

        def held_by(sentence: Sentence) -> float:
            terms = sentence.wording.terms | self._passages[sentence.n].setting.terms
            return sum(weight for term, weight in wording.terms.items() if term in terms)

        most = max(map(held_by, support.sentences), default=0)
        return most >= GIVE * wording.weight or (support.closeness or 0) >= NEAR_COPY

    def _together(self, wording: Wording, marked: list[int], bar: float) -> dict[int, Support]:
        """A sentence that compares or sums up may need several sources, and no one of them do."""
        joint = self._weigh(wording, [self._passages[n] for n in marked])
        if joint.contradicted or not self._holds(wording, joint, bar):
            return {}
        parts = {n: tuple(s for s in joint.sentences if s.n == n) for n in marked}
        return {
            n: Support(joint.score, part, blind=joint.blind) for n, part in parts.items() if part
        }

    def _weigh(self, wording: Wording, passages: list[Passage]) -> Support:
        return weigh(wording, self._weights(wording), passages, self._meaning)

    def _candidates(self, claim: Claim) -> list[Passage]:
        weights = self._weights(self._wording(claim.text))

        def overlap(passage: Passage) -> float:
            return sum(weight for term, weight in weights.items() if term in passage.terms)

        marked = [self._passages[n] for n in claim.marks.numbers if n in self._passages]
        likely = sorted(self._passages.values(), key=overlap, reverse=True)[:CANDIDATES]
        return list(dict.fromkeys(marked + likely))

    def _weights(self, wording: Wording) -> dict[str, float]:
        """A term that most of the sources hold names the topic, and proves little."""
        terms = wording.terms
        if wording.weight < SHORT and wording.language in (None, self._question.language):
            asked = self._question
            terms = {term: w / asked.weight for term, w in asked.terms.items()} | terms
        return {
            term: weight / math.sqrt(min(self._spread[term], CANDIDATES) or 1)
            for term, weight in terms.items()
        }
