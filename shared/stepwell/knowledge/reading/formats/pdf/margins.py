"""Running headers, footers and page numbers."""

import re
from collections import Counter

from stepwell.knowledge.reading.types import Block

_NUMBER = r"(?:\d{1,6}|[ivx]{1,5})"
_PAGE_NUMBER = re.compile(rf"[-–— ]*{_NUMBER}(?: ?(?:/|of) ?\d+)?[-–— ]*")
_PAGE_LABEL = re.compile(
    r"\b(?:page|seite|página|p\.) ?\d+(?: ?(?:/|of|von|de|sur) ?\d+)?|[第共] ?\d+ ?[页頁]"
    r"|[|•·] ?\d+$|^\d+ ?[|•·]",
    re.IGNORECASE,
)
_LONGEST_LABELLED = 60
_LONGEST_MARK = 25
_SMALL_PRINT = 7


def without_running_text(blocks: list[Block]) -> list[Block]:
    """Page numbers go. Other text that repeats in the margins is kept once, out of the way."""
    marginal = [block for block in blocks if block.layout.in_margin]
    repeats = Counter(pattern for pattern, _ in {(_pattern(b), b.page) for b in marginal})
    offsets = Counter(map(_offset, marginal))
    kept: list[Block] = []
    closing: list[str] = []
    seen: set[str] = set()
    for block in blocks:
        if not block.layout.in_margin:
            kept.append(block)
            continue
        wording, pattern = _wording(block), _pattern(block)
        if not wording or pattern in seen or _is_page_number(block, offsets):
            continue
        seen.add(pattern)
        if repeats[pattern] < 2 or (not kept and block.text == wording):
            kept.append(block)
        else:
            closing.append(wording)
    return [*kept, Block(text=" · ".join(closing))]


def _pattern(block: Block) -> str:
    """Printers' marks count the sheets. In larger type, a number that changes is content."""
    is_mark = block.layout.size < _SMALL_PRINT and len(block.text) < _LONGEST_MARK
    return re.sub(r"\d+", "0", _wording(block)) if is_mark else _wording(block)


def _wording(block: Block) -> str:
    if len(block.text) > _LONGEST_LABELLED and not re.search(r"\d$", block.text):
        return block.text
    return _PAGE_LABEL.sub("", block.text).strip(" -–—|,，/")


def _is_page_number(block: Block, offsets: Counter[int | None]) -> bool:
    """A large number that doesn't go up with the pages may be a total or a year."""
    offset = _offset(block)
    counts_pages = offset is None or offset == 0 or offsets[offset] > 1
    return counts_pages and bool(_PAGE_NUMBER.fullmatch(block.text))


def _offset(block: Block) -> int | None:
    is_number = block.text.isdecimal() and _PAGE_NUMBER.fullmatch(block.text)
    return int(block.text) - (block.page or 0) if is_number else None
