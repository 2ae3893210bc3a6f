"""Headings, which a PDF marks only by their type."""

import re
from collections import Counter

from stepwell.knowledge.reading.types import Block

_LONGEST = 160
_LONGEST_IN_BODY_SIZE = 100
_SENTENCE = re.compile(r"[.,;。，；]$|。| … ")
_LETTERS = re.compile(r"[^\W\d_].*[^\W\d_]")
_SECTION_NUMBER = re.compile(r"\d+((?:\.\d+)*)\.? ")


def with_headings(blocks: list[Block]) -> list[Block]:
    """Short text in larger or bold type is a heading, and the larger it is the higher it ranks."""
    weights: Counter[tuple[float, bool]] = Counter()
    for block in blocks:
        if block.layout.size and block.text:
            weights[block.layout.size, block.layout.bold] += len(block.text)
    if not weights:
        return blocks
    [(body, _)] = weights.most_common(1)
    ranks = [_rank(block, *body) for block in blocks]
    levels = {rank: at for at, rank in enumerate(sorted(set(filter(None, ranks))), start=1)}
    return [
        block.model_copy(update={"kind": "heading", "level": levels[rank]}) if rank else block
        for block, rank in zip(blocks, ranks, strict=True)
    ]


def _rank(block: Block, body_size: float, body_is_bold: bool) -> tuple[int, int] | None:
    layout, text = block.layout, block.text
    if block.kind != "text" or layout.lines > 3 or len(text) > _LONGEST:
        return None
    if _SENTENCE.search(text) or not _LETTERS.search(text):
        return None
    is_larger = layout.size >= body_size * 1.15
    is_bolder = layout.bold and not body_is_bold and layout.size >= body_size * 0.85
    if not is_larger and not (is_bolder and len(text) <= _LONGEST_IN_BODY_SIZE):
        return None
    number = _SECTION_NUMBER.match(text)
    size = layout.size if is_larger else body_size
    return -round(size), number[1].count(".") if number else 0
