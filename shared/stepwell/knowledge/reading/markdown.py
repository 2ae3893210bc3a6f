"""Writing blocks as Markdown."""

import re
from collections.abc import Iterable, Sequence

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.types import Block, Page

UNSPACED = re.compile(r"[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
"""Scripts that put no space between words."""

_STRUCTURE = re.compile(r"^([ \t]*)(#{1,6}(?:[ \t]|$)|```|~~~|(?:=+|-+)[ \t]*$)", re.MULTILINE)
_WRAPPED_WORD = re.compile(r"(?<=.{19}[\u3040-\u9fff])\n(?=[\u3040-\u9fff])")
_OPENING_HEADING = re.compile(r"\s*# +(\S.*)")
_TITLE_LENGTH = 200


def render(blocks: Iterable[Block]) -> tuple[str, list[Page]]:
    """The Markdown, and where in it each page begins. Pages never turn back."""
    pieces: list[str] = []
    pages: list[Page] = []
    length = 0
    previous = None
    for block in blocks:
        text = _written(block)
        if not text or text.isspace():
            continue
        gap = _gap(previous, block) if previous else ""
        if block.page is not None and (not pages or pages[-1].number < block.page):
            pages.append(Page(number=block.page, start=length + len(gap)))
        pieces += [gap, text]
        length += len(gap) + len(text)
        previous = block
        limits.check_text(length)
    return "".join(pieces), pages


def title_of(blocks: Sequence[Block], markdown: str) -> str:
    """The title that the file declares, or else the top-level heading that it opens with."""
    declared = (block.text for block in blocks if block.kind == "title" and block.text.strip())
    opening = _OPENING_HEADING.match(markdown)
    return one_line(next(declared, opening[1] if opening else ""))[:_TITLE_LENGTH]


def table(rows: Sequence[Sequence[str]], *, header: bool = True) -> str:
    width = max(map(len, rows), default=0)
    if not width:
        return ""
    lines = [_row([*row, *[""] * (width - len(row))]) for row in rows]
    if header:
        lines.insert(1, _row(["---"] * width))
    return "\n".join(lines)


def fenced(code: str, language: str = "") -> str:
    longest = max(map(len, re.findall("`{3,}", code)), default=2)
    fence = "`" * (longest + 1)
    return "\n".join([fence + language, code.lstrip("\n").rstrip(), fence]) if code.strip() else ""


def literal(text: str) -> str:
    """Text that isn't Markdown, with whatever would start a heading or a code block disarmed."""
    return _STRUCTURE.sub(r"\1\\\2", text)


def unwrapped(text: str) -> str:
    """Chinese lines wrap in the middle of words, which a search would then miss."""
    return _WRAPPED_WORD.sub("", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def space_between(before: str, after: str) -> str:
    """What goes between two lines of one sentence."""
    return "" if UNSPACED.match(before[-1:]) or UNSPACED.match(after[:1]) else " "


def _written(block: Block) -> str:
    match block.kind:
        case "title":
            return ""
        case "heading":
            text = one_line(block.text)
            return text and f"{'#' * min(block.level, 6)} {text}"
        case "table":
            return table(block.rows, header=not block.continues)
        case "text" | "item":
            return block.text


def _gap(previous: Block, block: Block) -> str:
    if block.continues:
        return "\n" if block.kind == "table" else space_between(previous.text, block.text)
    return "\n" if previous.kind == block.kind == "item" else "\n\n"


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(one_line(cell).replace("|", r"\|") for cell in cells) + " |"
