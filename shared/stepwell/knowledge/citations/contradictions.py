"""The small changes that make a claim false, however many words it shares with its source."""

import re
from collections.abc import Sequence

from stepwell.knowledge.citations.figures import Figure
from stepwell.knowledge.citations.passages import Passage, Sentence
from stepwell.knowledge.citations.wording import BLANK, Surroundings, Wording

RIVAL_LEAD = 3
TRANSLATION = 0.8
"""How close in meaning a claim is to the one sentence that it translates."""
FAR = 0.5
"""A sentence that is less close by this much has no part in the claim."""
FRAME_WEIGHT = 2
"""A claim with fewer words than this matches a stretch of the source by chance."""
MOST_FIGURES = 40
"""A claim with more is a run of data, in which each value need only occur in the source."""


def has_changed_figure(claim: Wording, passages: Sequence[Passage], *, translated: bool) -> bool:
    if not claim.figures:
        return False
    wordings = [s.wording for passage in passages for s in passage.sentences]
    wordings += [passage.setting for passage in passages]
    stated = [(figure, wording) for wording in wordings for figure in wording.figures]
    if len(claim.figures) > MOST_FIGURES:
        values = {figure.value for figure, _ in stated}
        return any(not f.doubtful and f.value not in values for f in claim.figures)

    rivals = [wording.around(other) for other, wording in stated if _leaves_out(claim, other)]
    implied = any(passage.implies_scale for passage in passages)
    for figure in claim.figures:
        places = [
            wording.around(other)
            for other, wording in stated
            if figure.agrees_with(other, scale_implied=implied)
        ]
        # Writers count what a source lists ("two limits"), and translators turn "both" into 两.
        is_small = figure.spelled and figure.value <= 10 and not figure.is_month
        is_count = is_small and not figure.doubtful and (translated or not figure.unit)
        if not (places or figure.doubtful or is_count):
            return True
        # The source may hold the number, and yet have another where the claim has this one.
        around = claim.around(figure)
        lead = RIVAL_LEAD - 1 if is_count and not places else RIVAL_LEAD
        if _best_fit(around, rivals) >= _best_fit(around, places) + lead:
            return True
    return False


def _best_fit(around: Surroundings, places: Sequence[Surroundings]) -> int:
    return max((len(around & place) for place in places), default=0)


def has_borrowed_figure(
    claim: Wording, quoted: Sequence[Sentence], rest: Sequence[Sentence]
) -> bool:
    """Whether the claim is one sentence of the source, with its number taken from another."""
    if not 0 < len(claim.figures) <= MOST_FIGURES:
        return False
    words = {term for term in claim.terms if not term.startswith("#")}
    main = max((s.wording for s in (*quoted, *rest)), key=lambda w: len(words & w.terms.keys()))
    dropped = [stated for stated in main.figures if _leaves_out(claim, stated)]
    unexplained = words - main.terms.keys()
    for figure in claim.figures:
        if figure.doubtful or any(figure.agrees_with(stated) for stated in main.figures):
            continue
        holders = [each.wording for each in quoted if figure.term in each.wording.terms]
        lent = holders and not any(unexplained & holder.terms.keys() for holder in holders)
        if lent and any(stated.is_year == figure.is_year for stated in dropped):
            return True
    return False


def has_strayed_figure(
    claim: Wording, sentences: Sequence[Sentence], closeness: Sequence[float]
) -> bool:
    """Whether a translation of one sentence has swapped its number for a far-fetched one."""
    if not 0 < len(claim.figures) <= MOST_FIGURES or max(closeness, default=0) < TRANSLATION:
        return False
    nearest = max(closeness)
    original = sentences[closeness.index(nearest)].wording
    dropped = [stated for stated in original.figures if _leaves_out(claim, stated)]
    for figure in claim.figures:
        if figure.spelled or not any(stated.is_year == figure.is_year for stated in dropped):
            continue
        holders = [
            near
            for sentence, near in zip(sentences, closeness, strict=True)
            if any(map(figure.agrees_with, sentence.wording.figures))
        ]
        # A claim that joins two sentences is fairly near to both.
        if holders and max(holders) < nearest - FAR:
            return True
    return False


def has_misplaced_figure(claim: Wording, sentences: Sequence[Sentence]) -> bool:
    """Whether the source says the same word for word, but never with the numbers in that order."""
    words = sum(weight for term, weight in claim.terms.items() if not term.startswith("#"))
    if not claim.figures or words < FRAME_WEIGHT:
        return False
    copies = [
        source.blanks[source.words.count(BLANK, 0, found.start()) :]
        for source in (sentence.wording.frame for sentence in sentences)
        for found in re.finditer(f"(?={re.escape(claim.frame.words)})", source.words)
    ]
    return bool(copies) and not any(all(map(_fills, claim.frame.blanks, copy)) for copy in copies)


def _fills(claimed: Sequence[Figure], stated: Sequence[Figure]) -> bool:
    """Whether each claimed figure is a different one of those stated."""
    unused = list(stated)
    for figure in claimed:
        if (match := next(filter(figure.agrees_with, unused), None)) is None:
            return False
        unused.remove(match)
    return True


def has_wrong_column(claim: Wording, row: Sentence) -> bool:
    """Whether the claim names one column of a table, and gives the number of another."""

    def fit(name: Wording) -> float:
        return len(name.terms.keys() & claim.terms.keys()) / (len(name.terms) or 1)

    numeric = [(name, cell) for name, cell in row.cells if cell.figures]
    given = [name for name, cell in numeric if not all(_leaves_out(claim, f) for f in cell.figures)]
    named = [name for name, _ in numeric if name not in given and fit(name) == 1]
    return bool(given and named) and all(fit(name) < 1 for name in given)


def is_reversed(claim: Wording, quoted: Sequence[Sentence]) -> bool:
    """Whether one of the two denies a word that the other, with no denial at all, affirms."""
    source = quoted[0].wording
    if not any(sentence.wording.negated for sentence in quoted):
        return any(term in source.terms for term in claim.negated)
    return not claim.negated and any(source.only_denies(term) for term in claim.terms)


def _leaves_out(claim: Wording, stated: Figure) -> bool:
    firm = (figure for figure in claim.figures if not figure.doubtful or stated.spelled)
    return not stated.doubtful and not any(figure.agrees_with(stated) for figure in firm)
