"""Blocks as Word's paragraphs, tables and drawings."""

import io
from collections.abc import Sequence

from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, Twips
from docx.table import _Row as WordRow
from docx.text.paragraph import Paragraph as WordParagraph

from stepwell.artifacts.document import (
    Block,
    Break,
    Cell,
    Chart,
    Document,
    Heading,
    Line,
    Paragraph,
    Picture,
    Table,
)
from stepwell.artifacts.writers import look
from stepwell.artifacts.writers.docx.charts import drawing
from stepwell.artifacts.writers.docx.lists import DEEPEST, INDENT, Lists

UNBROKEN_ROWS = 12
"""A table with no more rows is kept on one page."""

_STYLES = {
    "body": "normal",
    "quote": "quote",
    "code": "code block",
    "bullet": "list paragraph",
    "step": "list paragraph",
    "source": "small print",
    "note": "small print",
}


class Body:
    def __init__(self, file: WordFile) -> None:
        self._file = file
        self._lists = Lists(file)
        # Looking a style up by name takes python-docx longer than writing the paragraph.
        self._style_ids = {(style.name or "").lower(): style.style_id for style in file.styles}
        section = file.sections[-1]
        margins = (section.left_margin or Mm(25)) + (section.right_margin or Mm(25))
        self._width = Emu((section.page_width or Mm(210)) - margins)
        self._after_table = False

    def add_title(self, document: Document) -> None:
        title = self._paragraph("title")
        title.add_run(document.title)
        if document.subtitle:
            self._paragraph("subtitle").add_run(document.subtitle)
        else:
            title.paragraph_format.space_after = Pt(14)

    def add(self, block: Block) -> None:
        match block:
            case Heading(level, line):
                self._after_table = False  # It has space of its own.
                self._write(self._paragraph(f"heading {min(level, 3)}"), line)
            case Paragraph():
                self._add_text(block)
            case Table():
                self._add_table(block)
            case Chart():
                height = min(Emu(int(self._width * 0.5)), Mm(90))
                self._centred().add_run()._r.append(drawing(self._file, block, self._width, height))
            case Picture():
                self._add_picture(block)
            case Break():
                self._paragraph("normal")

    def _paragraph(self, style: str) -> WordParagraph:
        paragraph = self._file.add_paragraph()
        paragraph._p.style = self._style_ids[style]
        if self._after_table:
            paragraph.paragraph_format.space_before, self._after_table = Pt(12), False
        return paragraph

    def _centred(self) -> WordParagraph:
        paragraph = self._paragraph("normal")
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        paragraph.paragraph_format.line_spacing = 1  # An exact spacing would crop the drawing.
        return paragraph

    def _add_text(self, block: Paragraph) -> None:
        paragraph = self._paragraph(_STYLES[block.role])
        if block.role in ("bullet", "step"):
            numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            numbering.get_or_add_ilvl().val = min(block.depth, DEEPEST)
            numbering.get_or_add_numId().val = self._lists.id_for(block)
        elif block.depth:
            paragraph.paragraph_format.left_indent = Twips(INDENT * block.depth)
        self._write(paragraph, block.line)

    def _write(self, paragraph: WordParagraph, line: Line) -> None:
        for span in line:
            run = paragraph.add_run(span.text)
            looks = {"bold": span.bold, "italic": span.italic, "strike": span.struck}
            for name, applies in (looks | {"superscript": bool(span.cites)}).items():
                if applies:
                    setattr(run.font, name, True)
            if span.code:
                run.font.name, run.font.size = look.CODE_FONT, Pt(9.5)
            if span.link:
                run._r.style = self._style_ids["hyperlink"]
                target = self._file.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, True)
                link = OxmlElement("w:hyperlink", {qn("r:id"): target})
                run._r.addprevious(link)
                link.append(run._r)

    def _add_table(self, table: Table) -> None:
        if self._after_table:
            self._paragraph("table text")  # Word joins tables that touch.
        drawn = self._file.add_table(0, len(table.header), "Report Table")
        drawn.autofit = False
        for column, share in zip(drawn.columns, table.shares(), strict=True):
            column.width = Emu(int(self._width * share))
        numeric, header = table.numeric, drawn.add_row()
        self._fill(header, table.header, numeric, "table heading", keep=True)
        header._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for number, cells in enumerate(table.rows, 1):
            keep = number < len(table.rows) <= UNBROKEN_ROWS
            self._fill(drawn.add_row(), cells, numeric, "table text", keep=keep)
        self._after_table = True

    def _fill(
        self, row: WordRow, cells: Sequence[Cell], numeric: list[bool], style: str, *, keep: bool
    ) -> None:
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for box, cell, is_numeric in zip(row.cells, cells, numeric, strict=True):
            paragraph = box.paragraphs[0]
            paragraph._p.style = self._style_ids[style]
            if keep:
                paragraph.paragraph_format.keep_with_next = True
            if is_numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            self._write(paragraph, cell.line)

    def _add_picture(self, picture: Picture) -> None:
        paragraph = self._centred()
        width, height = picture.fitted(self._width.pt, Mm(150).pt)
        shape = paragraph.add_run().add_picture(io.BytesIO(picture.content), Pt(width), Pt(height))
        shape._inline.docPr.set("descr", picture.caption)
        if picture.caption:
            paragraph.paragraph_format.keep_with_next = True
            self._paragraph("caption").add_run(picture.caption)
