"""Puts a request's Markdown, sections, files and sources together as one document."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from stepwell.artifacts.document import (
    Block,
    Document,
    Heading,
    Paragraph,
    Span,
    Table,
    clean,
    plain,
)
from stepwell.artifacts.drafting.charts import chart_of, parse_chart
from stepwell.artifacts.drafting.citing import Citing
from stepwell.artifacts.drafting.markdown import ChartText, ImageAt, parse
from stepwell.artifacts.drafting.pictures import picture_of
from stepwell.artifacts.drafting.tables import copied_table, given_table, rows_in_file
from stepwell.artifacts.request import MAX_CHARACTERS, ChartInput, Request, Section, TableInput
from stepwell.errors import Invalid, TooLarge
from stepwell.knowledge.reading.markdown import one_line
from stepwell.knowledge.reading.markdown import table as pipe_table

ReadFile = Callable[[str], Awaitable[bytes]]

MAX_PICTURES = 40
LONGEST_TITLE = 200

_HAN = re.compile("[\u4e00-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")


class Draft:
    def __init__(self, read_file: ReadFile, citing: Citing, max_cells: int) -> None:
        self._read_file = read_file
        self._citing = citing
        self._max_cells = max_cells
        self._blocks: list[Block] = []
        self._cells = self._pictures = 0

    async def of(self, request: Request) -> Document:
        written = request.model_dump_json(exclude_defaults=True)
        if len(written) > MAX_CHARACTERS:
            raise TooLarge(f"An artifact can have {MAX_CHARACTERS:,} characters. Split it.")
        await self._add_markdown(request.markdown)
        title = self._take_title(one_line(clean(request.title)))
        self._blocks = _from_level_one(self._blocks)
        for section in request.sections:
            await self._add_section(section)
        if not self._blocks:
            raise Invalid("The artifact would be empty. Give `markdown` or `sections`.")

        title = title or PurePosixPath(request.path).stem
        subtitle = one_line(clean(request.subtitle))
        if max(len(title), len(subtitle)) > LONGEST_TITLE:
            raise Invalid(f"A title or subtitle can have {LONGEST_TITLE} characters.")
        chinese = len(_HAN.findall(written)) * 8 > len(written) and not _KANA.search(written)
        sources = self._citing.source_list(1, chinese=chinese)
        return Document(title, subtitle, [*self._blocks, *sources], chinese)

    def _take_title(self, given: str) -> str:
        """An opening `#` heading is the title, unless others like it show that it is a chapter."""
        tops = [block for block in self._blocks if isinstance(block, Heading) and block.level == 1]
        if not tops or tops[0] is not self._blocks[0]:
            return given
        opening = one_line(plain(tops[0].line))
        if opening != given and (given or len(tops) > 1):
            return given
        del self._blocks[0]
        return opening

    async def _add_section(self, section: Section) -> None:
        if section.heading.strip():
            self._blocks.append(Heading(1, (Span(one_line(clean(section.heading))),)))
        start = len(self._blocks)
        await self._add_markdown(section.text)
        self._blocks[start:] = _from_level_one(self._blocks[start:], below=bool(section.heading))
        if section.table:
            await self._add_given_table(section.table)
        if section.chart:
            self._add_chart(section.chart)
        start = len(self._blocks)
        await self._add_markdown(section.notes)
        self._blocks[start:] = [
            replace(block, role="note") if isinstance(block, Paragraph) else block
            for block in self._blocks[start:]
        ]

    async def _add_markdown(self, markdown: str) -> None:
        for block in parse(await self._citing.checked(markdown), self._citing.numbers):
            if isinstance(block, ChartText):
                self._add_chart(parse_chart(block.json))
            elif isinstance(block, ImageAt):
                await self._add_picture(block)
            else:
                if isinstance(block, Table):
                    self._count_cells(len(block.header) * len(block.rows))
                self._blocks.append(block)

    async def _add_given_table(self, given: TableInput) -> None:
        if given.file:
            rows = await rows_in_file(await self._read_file(given.file), given.file)
            self._count_cells(len(rows) * len(given.columns or rows[0]))
            self._blocks.append(await asyncio.to_thread(copied_table, rows, given.columns))
            return
        table = given_table(given)
        texts = [[cell.text for cell in row] for row in (table.header, *table.rows)]
        if self._citing.checks and any(self._citing.marks_in(t) for row in texts for t in row):
            if any(cell.formula for row in table.rows for cell in row):
                raise Invalid("A table with formulas can't hold citation marks. Cite in the text.")
            await self._add_markdown(pipe_table(texts))
        else:
            self._count_cells(len(table.header) * len(table.rows))
            self._blocks.append(table)

    def _add_chart(self, given: ChartInput) -> None:
        before = next((b for b in reversed(self._blocks) if isinstance(b, Table)), None)
        self._blocks.append(chart_of(given, before))

    async def _add_picture(self, image: ImageAt) -> None:
        if re.match(r"https?:|data:|//", image.path):
            raise Invalid("A picture must be a file in the folder, not an address.")
        self._pictures += 1
        if self._pictures > MAX_PICTURES:
            raise TooLarge(f"An artifact can have {MAX_PICTURES} pictures.")
        content = await self._read_file(image.path)
        self._blocks.append(await asyncio.to_thread(picture_of, content, image.path, image.caption))

    def _count_cells(self, count: int) -> None:
        self._cells += count
        if self._cells > self._max_cells:
            raise TooLarge(f"The tables of this format can have {self._max_cells:,} cells in all.")


def _from_level_one(blocks: Sequence[Block], *, below: bool = False) -> list[Block]:
    """Moves the headings so that the highest is at level 1, or `below` that."""
    top = min((block.level for block in blocks if isinstance(block, Heading)), default=1)
    return [
        replace(block, level=block.level - top + 1 + below) if isinstance(block, Heading) else block
        for block in blocks
    ]
