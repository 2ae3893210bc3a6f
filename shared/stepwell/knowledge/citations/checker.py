"""Keeps, moves, removes and adds the marks of an answer, and changes nothing else in it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from stepwell.knowledge.chunking.sizing import Span
from stepwell.knowledge.citations.claims import Claim, find_claims
from stepwell.knowledge.citations.judge import Judge
from stepwell.knowledge.citations.marks import written
from stepwell.knowledge.citations.meaning import Meaning
from stepwell.knowledge.citations.passages import Passage
from stepwell.knowledge.citations.support import Support
from stepwell.tasks.sources import Answer, Source

MOST_PASSES = 4

_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]")

Verdict = tuple[Claim, dict[int, Support]]


async def check(
    text: str, sources: Mapping[int, Source], *, question: str = "", meaning: Meaning | None = None
) -> Answer:
    """With no `meaning`, only wording counts, and a loose paraphrase can lose its mark."""
    passages = {n: Passage(n, source) for n, source in sources.items()}
    meaning = meaning or Meaning()
    judge = Judge(passages, question, meaning)
    # Removing a mark widens the clause that the next one vouches for, so that is judged again.
    for _ in range(MOST_PASSES):
        claims = find_claims(text, sources)
        await meaning.learn(judge.doubts(claims) if passages else ())
        verdicts = [(claim, judge.decide(claim)) for claim in claims]
        before, text = text, _rewritten(text, verdicts)
        if text == before:
            break

    quoted: dict[int, list[Span]] = defaultdict(list)
    for _, supports in verdicts:
        for n, support in supports.items():
            quoted[n] += [sentence.span for sentence in support.sentences]
    return Answer(text=text, citations=tuple(passages[n].cite(quoted[n]) for n in sorted(quoted)))


def _rewritten(text: str, verdicts: Sequence[Verdict]) -> str:
    for claim, supports in reversed(verdicts):
        before, after = text[: claim.marks.start], text[claim.marks.end :]
        marks = written(tuple(supports))
        if marks and text[claim.marks.start : claim.marks.end][:1] != "[":
            before += "" if _takes_a_mark(before) else " "
        if marks and after.startswith("("):
            marks += " "  # or the two would read as a link
        if claim.marks.numbers and not marks:
            if not before.rstrip(" ") or before.rstrip(" ").endswith("\n"):
                after = after.lstrip(" ")
            elif not after[:1].isalnum():
                before = before.rstrip(" ")
        text = before + marks + after
    return text


def _takes_a_mark(before: str) -> bool:
    """Whether a mark can follow with no space between."""
    return not before or before[-1].isspace() or bool(_UNSPACED.match(before[-1]))
