"""Finding the headings and tables of Markdown, in one pass over its lines.

A full parser would build a token for every cell and word, where all we need is a few offsets.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from stepwell.knowledge.chunking.sizing import Span

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(r"---\r?\n\w[\w-]*:.{0,4000}?\n---\r?\n", re.DOTALL)
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})")
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)")
_DELIMITER = re.compile(r"[ \t]*+\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++")
_LONGEST_HEADING = 300


@dataclass(frozen=True)
class Heading:
    span: Span
    level: int
    text: str


@dataclass(frozen=True)
class Table:
    span: Span
    header: Span
    """The header row and the line of dashes under it."""
    rows: list[Span]


def outline(markdown: str) -> Iterator[Heading | Table]:
    """The headings and tables outside code blocks, in order. All between them is prose."""
    front = _FRONT_MATTER.match(markdown)
    found = list(_LINE.finditer(markdown, front.end() if front else 0))
    lines = [line[0].rstrip() for line in found]
    spans = [
        Span(at.start(), at.start() + len(line)) for at, line in zip(found, lines, strict=True)
    ]
    lines.append("")
    at = 0
    while at < len(spans):
        line, following = lines[at], lines[at + 1]
        after = at + 1
        if fence := _FENCE.match(line):
            after = _after_code(lines, at, fence[1])
        elif len(line) <= _LONGEST_HEADING and (heading := _HEADING.match(line)):
            yield Heading(spans[at], len(heading[1]), re.sub(r" #+$", "", heading[2]).strip())
        elif "|" in line and "|" in following and _DELIMITER.fullmatch(following):
            after = _after_table(lines, at)
            header = Span(spans[at].start, spans[at + 1].end)
            yield Table(Span(header.start, spans[after - 1].end), header, spans[at + 2 : after])
        elif _is_underlined(lines, at):
            after = at + 2
            level = 1 if "=" in following else 2
            yield Heading(Span(spans[at].start, spans[at + 1].end), level, line.strip())
        at = after


def _after_code(lines: list[str], at: int, fence: str) -> int:
    for later in range(at + 1, len(lines)):
        line = lines[later].lstrip()
        if line.startswith(fence) and not line.strip(fence[0]):
            return later + 1
    return len(lines)


def _after_table(lines: list[str], at: int) -> int:
    after = at + 2
    while "|" in lines[after] and not _HEADING.match(lines[after]):
        after += 1
    return after


def _is_underlined(lines: list[str], at: int) -> bool:
    alone = not lines[at - 1]  # The blank line added at the end also stands before the first.
    fits = 0 < len(lines[at]) <= _LONGEST_HEADING
    return alone and fits and bool(_UNDERLINE.fullmatch(lines[at + 1]))
