"""Gathering a column's lines into paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from stepwell.knowledge.reading.formats.pdf.geometry import Phrase, run_together
from stepwell.knowledge.reading.markdown import UNSPACED, literal
from stepwell.knowledge.reading.types import Block, Layout

ENDS_SENTENCE = re.compile(r"[.!?:;。！？：；][\"'”’)）]*(?:\^?\d{1,2})?$(?<!\d\.\d)(?<!\d\.\d\d)")

_BULLET = re.compile(r"[•●○◦▪■◆‣∙·\uf000-\uf0ff]\s*|[-–*] ")
_NUMBERED = re.compile(
    r"\(?\w{1,3}[.)] |\d+(?:\.\d+)+ |[（(]?[一二三四五六七八九十\d]+[、）]|\[\d+\] "
)
_LEADER = re.compile(r"(?: ?\.){5,} ?")
_NEAR = 3  # lines on either side, which show how wide and how closely set the text is


def paragraphs(lines: list[Phrase], page: int, *, opens_column: bool) -> Iterator[Block]:
    starts = [at for at in range(len(lines)) if at == 0 or _starts_paragraph(lines, at)]
    for first, stop in pairwise([*starts, len(lines)]):
        own = lines[first:stop]
        last = own[-1]
        text = _LEADER.sub(" … ", run_together(line.text for line in own))
        layout = Layout(
            size=own[0].size,
            bold=all(line.bold for line in own),
            lines=len(own),
            opens_column=opens_column and first == 0,
            fills_line=len(lines) > 1 and _room_after(lines, stop - 1) < last.size * 6,
        )
        if bullet := _BULLET.match(text):
            yield Block(kind="item", text=f"- {text[bullet.end() :]}", page=page, layout=layout)
        else:
            yield Block(text=literal(text), page=page, layout=layout)


def _starts_paragraph(lines: list[Phrase], at: int) -> bool:
    before, line = lines[at - 1], lines[at]
    if _is_set_apart(lines, at) or _BULLET.match(line.text) or _LEADER.search(before.text):
        return True
    is_finished = bool(ENDS_SENTENCE.search(before.text))
    is_indented = line.left - before.left > line.size * 0.7
    if line.text[0].islower() and not is_finished:
        return False
    if is_finished + is_indented + bool(_NUMBERED.match(line.text)) > 1:
        return True
    if line.bold != before.bold and (is_finished or before.bold):
        return True
    if line.bold and before.bold and abs(line.x - before.x) < 2 and line.left != before.left:
        return False  # A centred title, whose lines are short by design.
    first_word = line.size * 2 if UNSPACED.search(line.words[0].text) else line.words[0].width
    return _room_after(lines, at - 1) > first_word + line.size * (1 if is_finished else 4)


def _is_set_apart(lines: list[Phrase], at: int) -> bool:
    """By a change of type size, or by more space than the lines around it have."""
    before, line = lines[at - 1], lines[at]
    changes = (line.size - before.size, line.words[0].size - before.words[-1].size)
    if min(map(abs, changes)) > 0.12 * line.size:
        return True
    closest = min(b.y - a.y for a, b in pairwise(lines[max(0, at - _NEAR) : at + _NEAR]))
    return line.y - before.y > min(max(closest, line.size) * 1.3, line.size * 2.8)


def _room_after(lines: list[Phrase], at: int) -> float:
    """Had the next word fitted in this room, the line was ended on purpose."""
    line = lines[at]
    right = max(each.right for each in lines[max(0, at - _NEAR) : at + _NEAR + 1])
    is_too_short_to_wrap = right - line.left < line.size * 12
    return line.size * 100 if is_too_short_to_wrap else right - line.right
