"""Draws planned slides, with real placeholders, tables and charts that can be edited."""

import io
from copy import deepcopy

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.shapes.autoshape import Shape
from pptx.slide import Slide as OfficeSlide
from pptx.slide import SlideLayout
from pptx.text.text import Font
from pptx.text.text import _Paragraph as OfficeParagraph
from pptx.util import Length, Pt

from stepwell.artifacts.document import Chart, Document, Line, Paragraph, Picture, Span, Table
from stepwell.artifacts.writers import look
from stepwell.artifacts.writers.office_chart import TYPES, ChartData, dress
from stepwell.artifacts.writers.pptx import plan
from stepwell.artifacts.writers.pptx.master import AREA, BODIES, Master, place, placeholders
from stepwell.artifacts.writers.pptx.plan import Box, Exhibit, Slide, Text


class Deck:
    def __init__(self, master: Master, document: Document) -> None:
        self._master = master
        self._document = document
        self._area = master.area
        # A template may be drawn at any size, so the plan is made at ours and scaled.
        self._scale = self._area.height / AREA.height

    def draw(self) -> None:
        document = self._document
        cover, subtitle = self._new(self._master.cover, document.title)
        if subtitle and document.subtitle:
            self._write(subtitle.text_frame.paragraphs[0], (Span(document.subtitle),))
        _drop_empty(cover)
        width = self._area.width / self._scale
        for planned in plan.lay_out(document.title, document.blocks, width, AREA.height):
            self._add(planned)

    def _new(
        self, layout: SlideLayout, title: str, size: float = 0
    ) -> tuple[OfficeSlide, Shape | None]:
        slide = self._master.file.slides.add_slide(layout)
        if heading := slide.shapes.title:
            self._write(heading.text_frame.paragraphs[0], (Span(title),), size)
        bodies = (s for s in slide.placeholders if s.placeholder_format.type in BODIES)
        return slide, next((shape for shape in bodies if isinstance(shape, Shape)), None)

    def _add(self, planned: Slide) -> None:
        if planned.is_divider:
            slide, _ = self._new(self._master.divider, planned.title)
        else:
            layout = self._master.content
            slide, body = self._new(layout, planned.title, 22 if planned.has_long_title else 0)
            if planned.text and body:
                self._fill(body, planned.text)
            if planned.exhibit:
                self._show(slide, planned.exhibit)
            for number in placeholders(layout, [PP_PLACEHOLDER.SLIDE_NUMBER]):
                copy = deepcopy(number.element)
                copy[0][0].set("id", str(max(shape.shape_id for shape in slide.shapes) + 1))
                slide.shapes.element.insert_element_before(copy, "p:extLst")
        _drop_empty(slide)
        if planned.notes and (notes := slide.notes_slide.notes_text_frame):
            notes.text = "\n".join(planned.notes)

    def _on_slide(self, box: Box) -> Box:
        left, top, width, height = (length * self._scale for length in box)
        return Box(self._area.left + left, self._area.top + top, width, height)

    def _points(self, size: float) -> Length:
        return Pt(round(size * self._scale * 2) / 2)

    def _fill(self, body: Shape, text: Text) -> None:
        place(body, self._on_slide(text.box))
        frame = body.text_frame
        first_steps: dict[int, int] = {}
        for at, block in enumerate(text.paragraphs):
            paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
            size = plan.size_of(block, text.size)
            paragraph.line_spacing, paragraph.space_before = 1, Pt(0)
            paragraph.space_after = self._points(text.size * plan.SPACE_AFTER)
            # PowerPoint counts on from `startAt` for as long as neighbours at one depth share it.
            open_depth = block.depth + (block.role == "step")
            first_steps = {depth: n for depth, n in first_steps.items() if depth < open_depth}
            start = first_steps.setdefault(block.depth, block.number) if block.role == "step" else 0
            self._indent(paragraph, block, start)
            self._write(paragraph, block.line, size, block.role)

    def _indent(self, paragraph: OfficeParagraph, block: Paragraph, start: int) -> None:
        is_item, depth = block.role in ("bullet", "step"), min(block.depth, 4)
        paragraph.level = depth if is_item else 0
        step, properties = self._points(plan.INDENT), paragraph._p.get_or_add_pPr()
        properties.set("marL", str(step * (depth + (is_item or block.role == "quote"))))
        properties.set("indent", str(-step if is_item else 0))
        markers = {
            "bullet": f'buChar char="{"•–"[depth % 2]}"',
            "step": f'buAutoNum type="arabicPeriod" startAt="{min(max(start, 1), 32767)}"',
        }
        if block.role == "bullet":  # A template's own font for bullets may be Wingdings.
            properties.append(parse_xml(f'<a:buFont typeface="Arial" {nsdecls("a")}/>'))
        properties.append(parse_xml(f"<a:{markers.get(block.role, 'buNone')} {nsdecls('a')}/>"))

    def _write(
        self, paragraph: OfficeParagraph, line: Line, size: float = 0, role: str = "body"
    ) -> None:
        for span in line:
            for at, text in enumerate(span.text.split("\n")):
                if at:  # A break has a size too, which sets the height of its line.
                    paragraph._p.add_br().get_or_add_rPr().sz = self._points(size or 18).centipoints
                run = paragraph.add_run()
                run.text = text
                self._style(run.font, span, size, role)
                if span.link:
                    run.hyperlink.address = span.link

    def _style(self, font: Font, span: Span, size: float, role: str) -> None:
        """What isn't set comes from the layout."""
        font.bold = span.bold or role == "header" or None
        font.italic = span.italic or role == "quote" or None
        font.size = self._points(size * (0.9 if span.code else 1)) if size else None
        font.name = look.CODE_FONT if span.code or role == "code" else None
        if span.cites:
            font._rPr.set("baseline", "30000")
        if span.struck:
            font._rPr.set("strike", "sngStrike")
        if self._document.chinese:
            font._rPr.set("lang", "zh-CN")

    def _show(self, slide: OfficeSlide, exhibit: Exhibit) -> None:
        box, block = self._on_slide(exhibit.box), exhibit.block
        left, top, width, height = map(Pt, box)
        if isinstance(block, Chart):
            frame = slide.shapes.add_chart(
                TYPES[block.kind], left, top, width, height, ChartData(block)
            )
            dress(frame.chart, block, self._points(exhibit.size).pt)
        elif isinstance(block, Picture):
            picture = slide.shapes.add_picture(io.BytesIO(block.content), left, top, width, height)
            picture.element[0][0].set("descr", block.caption)
            if block.caption:
                wide = max(box.width, 400 * self._scale)
                under = Box(
                    box.left + (box.width - wide) / 2, box.top + box.height, wide, plan.CAPTION
                )
                caption = slide.shapes.add_textbox(*map(Pt, under)).text_frame
                caption.word_wrap, caption.paragraphs[0].alignment = True, PP_ALIGN.CENTER
                self._write(caption.paragraphs[0], (Span(block.caption),), exhibit.size)
        else:
            self._add_table(slide, block, exhibit, box)

    def _add_table(self, slide: OfficeSlide, table: Table, exhibit: Exhibit, box: Box) -> None:
        rows, numeric = (table.header, *table.rows), table.numeric
        drawn = slide.shapes.add_table(len(rows), len(table.header), *map(Pt, box)).table
        for at, share in enumerate(exhibit.shares):
            drawn.columns[at].width = Pt(box.width * share)
        for at, (cells, height) in enumerate(zip(rows, exhibit.heights, strict=True)):
            drawn.rows[at].height = Pt(height * self._scale)
            for column, cell in enumerate(cells):
                space = drawn.cell(at, column)
                space.vertical_anchor = MSO_ANCHOR.MIDDLE
                if at:
                    space.fill.solid()
                    space.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
                    space.fill.fore_color.brightness = 0 if at % 2 else -0.05
                paragraph = space.text_frame.paragraphs[0]
                paragraph.alignment = PP_ALIGN.RIGHT if numeric[column] else PP_ALIGN.LEFT
                # An empty cell would take the default size, and stretch its row.
                line = cell.line if cell.text else (*cell.line, Span(" "))
                self._write(paragraph, line, exhibit.size, "body" if at else "header")


def _drop_empty(slide: OfficeSlide) -> None:
    """An empty placeholder shows "Click to add text" to whoever edits the deck."""
    for shape in list(slide.placeholders):
        if not (isinstance(shape, Shape) and shape.text_frame.text):
            slide.shapes.element.remove(shape.element)
