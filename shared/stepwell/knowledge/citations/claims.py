"""Reads an answer as claims: the stretches of it that a mark vouches for, or could."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from stepwell.knowledge.chunking.sizing import Span, trimmed
from stepwell.knowledge.citations.marks import Marks, find_marks, mask_verbatim
from stepwell.knowledge.citations.sentences import sentences
from stepwell.knowledge.citations.wording import Wording

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CLAUSE_WEIGHT = 3
"""A part of a sentence that says less than this is judged with the rest of the sentence."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_BULLET = re.compile(r"(?:\s*(?:>|[-*+•] |#{1,6} |\d{1,4}[.)] |\d{1,3}、))*\s*")
_ROW_NUMBER = re.compile(r"\s*\| *\d{1,4} *(?=\|.*\|.*\|)")
_ADDRESS = re.compile(r"\]\([^()]*\)|https?://\S+")
_FILE_NAME = re.compile(r"\w\.[a-z]{2,4}\b")
_ENDING = ".!?。！？;；,， \t|"


@dataclass(frozen=True)
class Claim:
    text: str
    marks: Marks
    """With no numbers, the empty place where a mark would go."""


def find_claims(answer: str, known: Container[int]) -> list[Claim]:
    lines = _LINE.findall(answer)
    starts = [0, *accumulate(map(len, lines))]
    claims = []
    for number, role in _prose_lines(answer).items():
        for claim in _claims_of(lines[number].rstrip(), role, known):
            at, marks = starts[number], claim.marks
            placed = replace(marks, start=at + marks.start, end=at + marks.end)
            claims.append(Claim(claim.text, placed))
    return claims


def _prose_lines(answer: str) -> dict[int, str]:
    """The tag (p, td, th, h1...) of each line that holds text, rather than code or layout."""
    tokens = _parser().parse(answer)
    return {
        line: tokens[index - 1].tag
        for index, token in enumerate(tokens)
        if token.type == "inline" and token.map
        for line in range(*token.map)
    }


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    blocks_only = MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
    return blocks_only.enable("table")


def _claims_of(line: str, role: str, known: Container[int]) -> Iterator[Claim]:
    found = find_marks(line, known)
    bare = line
    for marks in found:
        bare = bare[: marks.start] + " " * (marks.end - marks.start) + bare[marks.end :]
    lead = (_ROW_NUMBER if role == "td" else _BULLET).match(line)
    start = lead.end() if lead else 0
    whole = [trimmed(bare, start, len(bare))]
    spans = whole if role == "td" else list(sentences(mask_verbatim(bare), start)) or whole

    # A mark after a full stop belongs to the sentence before it.
    limits = [0, *(span.start for span in spans[1:]), len(line) + 1]
    for index, span in enumerate(spans):
        own = [marks for marks in found if limits[index] <= marks.start < limits[index + 1]]
        if own:
            yield from _marked(bare, span, own)
        elif role in ("p", "td") and _asserts(line[span.start : span.end]):
            place = span.start + len(line[span.start : span.end].rstrip(_ENDING))
            yield Claim(_plain(bare, *span), Marks(place, place, ()))


def _marked(bare: str, sentence: Span, found: list[Marks]) -> Iterator[Claim]:
    """In `A [1], but B [2]`, each mark vouches for its own clause."""
    start = sentence.start
    for marks in found:
        ends_clause = marks is not found[-1] or bare[marks.end : marks.end + 1] in tuple(",;，；")
        clause = _plain(bare, start, marks.start if ends_clause else sentence.end)
        wording = Wording(clause)
        is_item = len(found) > 2 or (len(found) > 1 and _FILE_NAME.search(clause))
        stands_alone = wording.weight >= CLAUSE_WEIGHT or (
            wording.terms and (is_item or wording.figures)
        )
        yield Claim(clause if stands_alone else _plain(bare, *sentence), marks)
        start = marks.end


def _asserts(sentence: str) -> bool:
    return not sentence.rstrip("*_ ").endswith(("?", "？", ":", "：", "\\"))


def _plain(bare: str, start: int, end: int) -> str:
    text = " ".join(_ADDRESS.sub(" ", bare[start:end]).split())
    return re.sub(r" (?=[.,;!?。，；！？](?!\d))", "", text)
