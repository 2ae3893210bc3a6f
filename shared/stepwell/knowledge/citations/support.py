"""How well some passages support one claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stepwell.knowledge.citations.contradictions import (
    has_borrowed_figure,
    has_changed_figure,
    has_misplaced_figure,
    has_strayed_figure,
    has_wrong_column,
    is_reversed,
)
from stepwell.knowledge.citations.meaning import Meaning
from stepwell.knowledge.citations.passages import Passage, Sentence
from stepwell.knowledge.citations.wording import Wording

MOST_SENTENCES = 4
LEAST_GAIN = 0.12
"""A further sentence is quoted only if it adds this share of the claim."""
SCATTERED = 0.4
"""What a term counts for when the passage has it, but not in the sentences quoted."""
MEANING_SHARE = 0.35
NEAR_COPY = 0.75


@dataclass(frozen=True)
class Support:
    score: float
    """From 0 to 1."""
    sentences: tuple[Sentence, ...] = ()
    contradicted: bool = False
    """Whether the claim has a figure that the passages don't, or turns their sense around."""
    closeness: float | None = None
    """In meaning, to the nearest sentence, if that is known."""
    blind: bool = False
    """Whether they differ in language with no embedder to bridge it. The score is then only the
    share of the claim's names and figures that were found."""


def weigh(
    claim: Wording, weights: Mapping[str, float], passages: Sequence[Passage], meaning: Meaning
) -> Support:
    """`weights` says how much each of the claim's terms matters."""
    sentences = [sentence for passage in passages for sentence in passage.sentences]
    languages = {claim.language, *(passage.language for passage in passages)} - {None}
    translated = len(languages) > 1
    closeness = meaning.closeness(
        claim.text, (s.wording.text for s in sentences), english=languages <= {"en"}
    )
    nearest = [sentences[closeness.index(max(closeness))]] if closeness else []

    score, quoted = _cover(weights, passages, sentences)
    # A Chinese document can hold English passages, and there the words do tell.
    foreign = translated and score < NEAR_COPY
    if foreign:
        score, quoted = _cover(dict.fromkeys(claim.names, 1), passages, sentences)
    if closeness and foreign:
        score, quoted = max(closeness), list(dict.fromkeys(nearest + quoted))
    contradicted = has_changed_figure(claim, passages, translated=foreign)
    if foreign:
        contradicted |= has_strayed_figure(claim, sentences, closeness)
    elif quoted:
        contradicted |= has_borrowed_figure(claim, quoted, sentences)
        contradicted |= has_misplaced_figure(claim, sentences)
        contradicted |= has_wrong_column(claim, quoted[0])
        contradicted |= score >= NEAR_COPY and is_reversed(claim, quoted)
    if closeness and score < min(max(closeness), NEAR_COPY):
        score += MEANING_SHARE * (max(closeness) - score)
        quoted += nearest
    return Support(
        score,
        tuple(quoted),
        contradicted,
        max(closeness, default=None),
        blind=foreign and not closeness,
    )


def _cover(
    weights: Mapping[str, float], passages: Sequence[Passage], sentences: Sequence[Sentence]
) -> tuple[float, list[Sentence]]:
    """The share of the terms that a few sentences hold between them, and those sentences."""
    total = sum(weights.values())
    if not total:
        return 0, []
    missing = dict(weights)

    def gain(sentence: Sentence) -> float:
        terms = sentence.wording.terms
        return sum(weight for term, weight in missing.items() if term in terms)

    quoted: list[Sentence] = []
    while sentences and len(quoted) < MOST_SENTENCES:
        best = max(sentences, key=gain)
        adds_figure = any(term.startswith("#") and term in best.wording.terms for term in missing)
        if gain(best) <= (LEAST_GAIN * total if quoted and not adds_figure else 0):
            break
        quoted.append(best)
        missing = {term: w for term, w in missing.items() if term not in best.wording.terms}
    lost = sum(
        weight * (1 - SCATTERED * any(term in passage.terms for passage in passages))
        for term, weight in missing.items()
        if not any(term in passage.setting.terms for passage in passages)
    )
    return 1 - lost / total, quoted
