"""Mending what the ends of lines, columns and pages cut apart: words and paragraphs."""

import re

from stepwell.knowledge.reading.formats.pdf.geometry import SOFT_HYPHEN, run_together
from stepwell.knowledge.reading.formats.pdf.paragraphs import ENDS_SENTENCE
from stepwell.knowledge.reading.markdown import UNSPACED
from stepwell.knowledge.reading.types import Block

_BROKEN_WORD = re.compile(rf"\b(\w++){SOFT_HYPHEN}(\w*)")
_MOST_NOTES = 12


def with_whole_paragraphs(blocks: list[Block]) -> list[Block]:
    mended: list[Block] = []
    for block in blocks:
        at = _unfinished(mended, block)
        if at is None:
            mended.append(block)
            continue
        # Footnotes came between the halves. They go first, and so stay on their own page.
        before, *between = mended[at:]
        del mended[at:]
        notes = [b for b in between if b.page == before.page and not before.continues]
        others = [b for b in between if b not in notes]
        mended += [*notes, *_joined(before, block), *others]
    return mended


def with_whole_words(blocks: list[Block]) -> list[Block]:
    """A hyphen at a line's end stays if the document shows that it is part of the word."""
    text = " ".join(b.text or " ".join(map(" ".join, b.rows)) for b in blocks).lower()
    known = set(re.findall(r"\w+(?:-\w+)?", _BROKEN_WORD.sub("", text)))

    def mend(broken: re.Match[str]) -> str:
        head, tail = broken[1].lower(), broken[2].lower()
        is_compound = f"{head}-{tail}" in known or (
            head + tail not in known and min(len(head), len(tail)) > 2 and {head, tail} <= known
        )
        return broken[1] + "-" * is_compound + broken[2]

    def mended(text: str) -> str:
        return (
            _BROKEN_WORD.sub(mend, text).replace(SOFT_HYPHEN, "") if SOFT_HYPHEN in text else text
        )

    return [
        block.model_copy(
            update={"text": mended(block.text), "rows": [[*map(mended, r)] for r in block.rows]}
        )
        for block in blocks
    ]


def _unfinished(blocks: list[Block], block: Block) -> int | None:
    """Which of the last blocks, if any, this one goes on from."""
    layout = block.layout
    if block.kind != "text" or not layout.opens_column:
        return None
    for at in reversed(range(max(0, len(blocks) - _MOST_NOTES), len(blocks))):
        before, looks = blocks[at], blocks[at].layout
        if before.kind not in ("text", "item") or before.page is None:
            return None
        if looks.size < layout.size * 0.92 or looks.in_margin:
            continue
        is_alike = abs(looks.size - layout.size) < 0.5 and not ENDS_SENTENCE.search(before.text)
        is_long = looks.lines > 1 or UNSPACED.match(block.text)
        runs_on = block.text[:1].islower() or (looks.fills_line and is_long)
        return at if is_alike and runs_on else None
    return None


def _joined(before: Block, block: Block) -> list[Block]:
    if before.page == block.page:
        text = run_together([before.text, block.text])
        return [before.model_copy(update={"text": text, "layout": block.layout})]
    head, rest = before.text, block.text
    if head.endswith(("-", SOFT_HYPHEN)):
        tail, _, rest = rest.partition(" ")
        head = run_together([head, tail])
    return [
        before.model_copy(update={"text": head}),
        block.model_copy(update={"text": rest, "continues": True}),
    ]
