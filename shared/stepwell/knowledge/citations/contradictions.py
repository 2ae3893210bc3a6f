"""The small changes that make a claim false, however many words it shares with its source."""

from collections.abc import Sequence

from stepwell.knowledge.citations.figures import Figure
from stepwell.knowledge.citations.passages import Passage, Sentence
from stepwell.knowledge.citations.wording import Wording

RIVAL_LEAD = 3


def has_changed_figure(claim: Wording, passages: Sequence[Passage], *, translated: bool) -> bool:
    if not claim.figures:
        return False
    wordings = [s.wording for passage in passages for s in passage.sentences]
    wordings += [passage.setting for passage in passages]
    stated = [(figure, wording) for wording in wordings for figure in wording.figures]
    for figure in claim.figures:
        found = any(figure.agrees_with(other) for other, _ in stated)
        # Translators turn "both" into 两 and "a decade" into 十年.
        optional = figure.doubtful or (translated and figure.spelled and figure.value <= 10)
        if not (found or optional) or _is_displaced(figure, claim, stated):
            return True
    return False


def _is_displaced(figure: Figure, claim: Wording, stated: list[tuple[Figure, Wording]]) -> bool:
    """Whether the source has another number where the claim has this one."""
    around = claim.around(figure)
    own = rival = 0
    for other, wording in stated:
        fit = len(around & wording.around(other))
        if figure.agrees_with(other):
            own = max(own, fit)
        elif _leaves_out(claim, other):
            rival = max(rival, fit)
    return rival >= own + RIVAL_LEAD


def has_borrowed_figure(claim: Wording, quoted: Sequence[Sentence]) -> bool:
    """Whether the claim is one sentence of the source, with its number taken from another."""
    words = {term for term in claim.terms if not term.startswith("#")}
    main, *others = sorted((s.wording for s in quoted), key=lambda w: -len(words & w.terms.keys()))
    dropped = [stated for stated in main.figures if _leaves_out(claim, stated)]
    unexplained = words - main.terms.keys()
    for figure in claim.figures:
        if figure.doubtful or any(figure.agrees_with(stated) for stated in main.figures):
            continue
        holders = [other for other in others if figure.term in other.terms]
        lent = holders and not any(unexplained & holder.terms.keys() for holder in holders)
        if lent and any(stated.is_year == figure.is_year for stated in dropped):
            return True
    return False


def is_reversed(claim: Wording, quoted: Sequence[Sentence]) -> bool:
    """Whether one of the two denies a word that the other, with no denial at all, affirms."""
    source = quoted[0].wording
    if not any(sentence.wording.negated for sentence in quoted):
        return any(term in source.terms for term in claim.negated)
    return not claim.negated and any(source.only_denies(term) for term in claim.terms)


def _leaves_out(claim: Wording, stated: Figure) -> bool:
    firm = (figure for figure in claim.figures if not figure.doubtful or stated.spelled)
    return not stated.doubtful and not any(figure.agrees_with(stated) for figure in firm)
