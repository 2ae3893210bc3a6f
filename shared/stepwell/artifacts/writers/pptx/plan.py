"""Lays blocks out on slides, starting another wherever one would overflow.

Nothing here can measure a font, so heights are estimates that err on the large side. All lengths
are points, within the area under a slide's title.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from stepwell.artifacts.document import (
    Block,
    Break,
    Cell,
    Chart,
    Heading,
    Line,
    Paragraph,
    Picture,
    Span,
    Table,
    breadth,
    plain,
)
from stepwell.errors import Invalid, TooLarge

MAX_SLIDES = 100
MAX_COLUMNS = 12
LONGEST_HEADING = 150
GAP = 20
INDENT = 30
CAPTION = 28
LETTER, CHINESE_LETTER = 0.47, 1.06
"""Mean widths, for a size of 1."""
LEADING = 1.22
SPACE_AFTER = 0.55


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Text:
    paragraphs: Sequence[Paragraph]
    size: float
    box: Box


@dataclass(frozen=True)
class Exhibit:
    block: Table | Chart | Picture
    box: Box
    size: float = 13
    shares: Sequence[float] = ()
    heights: Sequence[float] = ()
    """With `shares`, the measures of a table's rows and columns."""


@dataclass
class Slide:
    title: str
    text: Text | None = None
    exhibit: Exhibit | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def is_divider(self) -> bool:
        return not (self.text or self.exhibit)

    @property
    def has_long_title(self) -> bool:
        return breadth(self.title) > 56


def size_of(paragraph: Paragraph, size: float) -> float:
    if paragraph.role in ("code", "source"):
        return min(size - 4, 16)
    return size - 2 * min(paragraph.depth, 2)


def lay_out(title: str, blocks: Sequence[Block], width: float, height: float) -> list[Slide]:
    planner, slides = _Planner(width, height), list[Slide]()
    for heading, content in _topics(title, blocks):
        if len(heading) > LONGEST_HEADING:
            raise Invalid(f"The heading {heading[:40]!r}… is too long for a slide. Shorten it.")
        notes = [b for b in content if isinstance(b, Paragraph) and b.role == "note"]
        shown = [block for block in content if block not in notes]
        topic = list(planner.slides(heading, shown)) or [Slide(heading)]
        topic[0].notes = [plain(note.line) for note in notes]
        for number, slide in enumerate(topic, 1):
            slide.title += f" ({number}/{len(topic)})" if len(topic) > 1 else ""
        slides += topic
        if len(slides) > MAX_SLIDES:
            raise TooLarge(f"A deck can have {MAX_SLIDES} slides. Shorten its text or tables.")
    return slides


def _topics(title: str, blocks: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    """A heading with nothing under it makes a divider. A rule with nothing under it is nothing."""
    content: list[Block] = []
    is_headed = False
    for block in (*blocks, Break()):
        if not isinstance(block, Heading | Break):
            content.append(block)
            continue
        if content or is_headed:
            yield title, content
        content, is_headed = [], isinstance(block, Heading)
        if isinstance(block, Heading):
            title = " ".join(plain(block.line).split())


class _Planner:
    def __init__(self, width: float, height: float) -> None:
        self._area = Box(0, 0, width, height)

    def slides(self, title: str, blocks: Sequence[Block]) -> Iterator[Slide]:
        """Text shares a slide with the exhibit after it, or at the end with the one before."""
        pairs: list[tuple[list[Paragraph], Table | Chart | Picture]] = []
        text: list[Paragraph] = []
        for block in blocks:
            if isinstance(block, Paragraph):
                text.append(block)
            elif isinstance(block, Table | Chart | Picture):
                pairs.append((text, block))
                text = []
        if text and pairs and not pairs[-1][0] and self._beside(text, pairs[-1][1]):
            pairs[-1], text = (text, pairs[-1][1]), []
        for words, exhibit in pairs:
            shared = self._beside(words, exhibit) if words else None
            if not shared:
                yield from self._text_slides(title, words)
            room = shared[1] if shared else self._area
            for at, part in enumerate(self._exhibits(exhibit, room)):
                yield Slide(title, shared[0] if shared and not at else None, part)
        yield from self._text_slides(title, text)

    def _beside(self, text: list[Paragraph], exhibit: Block) -> tuple[Text, Box] | None:
        """The text's place and the room that is left for the exhibit, if both fit."""
        _, _, width, height = self._area
        above = _height(text, 18, width)
        if above <= height * (0.36 if isinstance(exhibit, Table) else 0.16):
            rest = Box(0, above + GAP / 2, width, height - above - GAP / 2)
            return Text(text, 18, Box(0, 0, width, above)), rest
        side = width * 0.36
        for size in () if isinstance(exhibit, Table) else (18, 16):
            if _height(text, size, side) <= height:
                rest = Box(side + GAP, 0, width - side - GAP, height)
                return Text(text, size, Box(0, 0, side, height)), rest
        return None

    def _text_slides(self, title: str, text: list[Paragraph]) -> Iterator[Slide]:
        _, _, width, height = self._area
        size = next((s for s in (22, 20) if _height(text, s, width) <= height), 18)
        page: list[Paragraph] = []
        for paragraph in (piece for whole in text for piece in self._pieces(whole, size)):
            if page and _height([*page, paragraph], size, width) > height:
                yield Slide(title, Text(page, size, self._area))
                page = []
            page.append(paragraph)
        if page:
            yield Slide(title, Text(page, size, self._area))

    def _pieces(self, paragraph: Paragraph, size: float) -> Iterator[Paragraph]:
        """A paragraph that is taller than a slide is halved until it isn't."""
        if _height([paragraph], size, self._area.width) <= self._area.height:
            yield paragraph
            return
        role = "body" if paragraph.role in ("bullet", "step") else paragraph.role
        first, second = _halves(paragraph.line)
        yield from self._pieces(replace(paragraph, line=first), size)
        yield from self._pieces(replace(paragraph, line=second, role=role), size)

    def _exhibits(self, block: Table | Chart | Picture, room: Box) -> Iterator[Exhibit]:
        if isinstance(block, Table):
            yield from self._tables(block, room)
        elif isinstance(block, Chart):
            yield Exhibit(block, room)
        else:
            under = CAPTION if block.caption else 0
            width, height = block.fitted(room.width, room.height - under)
            left, top = (room.width - width) / 2, (room.height - under - height) / 2
            yield Exhibit(block, Box(room.left + left, room.top + top, width, height))

    def _tables(self, table: Table, room: Box) -> Iterator[Exhibit]:
        """Each slide of a long table has its header."""
        if len(table.header) > MAX_COLUMNS:
            raise Invalid(f"A table on a slide can have {MAX_COLUMNS} columns. Leave some out.")
        size = 18 if len(table.header) <= 5 and len(table.rows) <= 7 else 14
        size = size if len(table.header) <= 8 else 11
        shares = table.shares()

        def height_of(row: Sequence[Cell]) -> float:
            widths = (share * room.width - 15 for share in shares)
            lines = max(_lines(c.line, size, w) for c, w in zip(row, widths, strict=True))
            return lines * size * LEADING + size * (1.2 if len(table.rows) <= 7 else 0.7)

        def part(rows: Sequence[Sequence[Cell]]) -> Exhibit:
            heights = [height_of(row) for row in (table.header, *rows)]
            box = room._replace(height=sum(heights))
            return Exhibit(Table(table.header, rows), box, size, shares, heights)

        rows: list[Sequence[Cell]] = []
        for row in table.rows:
            if rows and part([*rows, row]).box.height > room.height:
                yield part(rows)
                rows, room = [], self._area
            if part([row]).box.height > room.height:
                raise Invalid(f"The row {row[0].text[:40]!r} has too much text for a slide.")
            rows.append(row)
        yield part(rows)


def _height(paragraphs: Sequence[Paragraph], size: float, width: float) -> float:
    total = 0.0
    for paragraph in paragraphs:
        own = size_of(paragraph, size)
        indent = INDENT * (
            min(paragraph.depth, 4) + (paragraph.role in ("bullet", "step", "quote"))
        )
        lines = _lines(
            paragraph.line, own * (1.3 if paragraph.role == "code" else 1), width - indent
        )
        total += own * lines * LEADING + size * SPACE_AFTER
    return total


def _lines(line: Line, size: float, width: float) -> int:
    def length(text: str) -> float:
        wide = breadth(text) - len(text)
        return size * (wide * CHINESE_LETTER + (len(text) - wide) * LETTER)

    return sum(math.ceil(length(part) / max(width, size)) or 1 for part in plain(line).split("\n"))


def _halves(line: Line) -> tuple[Line, Line]:
    """Cut near the middle: at the end of a line, a sentence or a word, if there is one."""
    text = plain(line)
    middle = len(text) // 2
    ends = (text.rfind(end, middle // 2, middle) + 1 for end in ("\n", ". ", "。", " "))
    cut = next((at for at in ends if at), middle)
    letters = [(span, letter) for span in line for letter in span.text]

    def joined(part: list[tuple[Span, str]]) -> Line:
        runs = groupby(part, key=lambda pair: pair[0])
        return tuple(replace(span, text="".join(each for _, each in run)) for span, run in runs)

    return joined(letters[:cut]), joined(letters[cut:])
