"""Fills worksheets."""

import io
import math
from copy import copy
from typing import Literal

from openpyxl.cell.cell import Cell as OfficeCell
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Border, Color, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.header_footer import HeaderFooterItem, _HeaderFooterPart
from openpyxl.worksheet.worksheet import Worksheet

from stepwell.artifacts.document import (
    Cell,
    Document,
    Heading,
    Paragraph,
    Picture,
    Table,
    breadth,
    plain,
)
from stepwell.artifacts.writers import look
from stepwell.artifacts.writers.cells import cell_at, put_text
from stepwell.artifacts.writers.xlsx.charts import drawn_chart
from stepwell.artifacts.writers.xlsx.plan import Book, Sheet
from stepwell.errors import Invalid

A4 = 9
WIDEST_COLUMN = 60
TEXT_WIDTH = 100
ROWS_PER_CHART = 19
LOOKED_AT = 30
"""How far down a template's sheet its header may be."""

_LOOK = ("font", "fill", "border", "alignment", "number_format")
_ACCENT, _DARK = Color(theme=4), Color(theme=3)
_RULED = Border(bottom=Side("thin", color=look.RULE))
_BOLD = Font(name=look.FONT, size=11, bold=True)
_ALIGNED = {
    False: Alignment("left", "center", wrap_text=True, indent=1),
    True: Alignment("right", "center", wrap_text=True),
}


def fill_sheet(sheet: Worksheet, planned: Sheet) -> None:
    """Under the same header if the template has it, and else under whatever the sheet holds."""
    table, found = planned.table, find_header(sheet, planned.table)
    used = max((cell.row for row in sheet for cell in row if cell.value is not None), default=0)
    top, left = found or (used + 2 if used else 1, 1)
    if found:
        _fill_template(sheet, table, top, left)
    else:
        _lay_table(sheet, table, top)
    beside = len(table.rows) > 15
    for n, chart in enumerate(planned.charts):
        column = left + len(table.header) + 1 if beside else left
        row = top + (1 if beside else len(table.rows) + 2) + n * ROWS_PER_CHART
        sheet.add_chart(drawn_chart(chart, sheet, top, left), f"{get_column_letter(column)}{row}")


def find_header(sheet: Worksheet, table: Table) -> tuple[int, int] | None:
    wanted = [cell.text.lower() for cell in table.header]
    for number, row in enumerate(sheet.iter_rows(max_row=min(sheet.max_row, LOOKED_AT)), 1):
        names = [str(cell.value or "").strip().lower() for cell in row]
        for at in range(len(names)):
            if names[at : at + len(wanted)] == wanted and any(wanted):
                return number, at + 1
    return None


def _fill_template(sheet: Worksheet, table: Table, top: int, left: int) -> None:
    """Replaces the rows under the header. Each takes the look of the first."""
    if any(cell.formula for row in table.rows for cell in row) and (top, left) != (1, 1):
        raise Invalid("The template's header isn't at A1, so formulas would point at other cells.")
    columns = range(left, left + len(table.header))
    for old in sheet.iter_rows(top + 1, sheet.max_row, left, columns[-1]):
        # Sample rows end at a blank row, or at one with formulas, such as a total.
        if all(box.value is None for box in old) or any(box.data_type == "f" for box in old):
            break
        for box in old:
            box.value = None
    models = [cell_at(sheet, top + 1, column) for column in columns]
    looks = [{part: copy(getattr(model, part)) for part in _LOOK} for model in models]
    for row, cells in enumerate(table.rows, top + 1):
        for column, cell, style in zip(columns, cells, looks, strict=True):
            box = cell_at(sheet, row, column)
            if box.value is not None:
                raise Invalid(f"The table would overwrite {box.coordinate} of the template.")
            for part, value in style.items():
                setattr(box, part, value)
            _put(box, cell)


def _lay_table(sheet: Worksheet, table: Table, top: int) -> None:
    if top > 1 and any(cell.formula for row in table.rows for cell in row):
        raise Invalid(f"The template has content in {sheet.title}, so formulas would be off.")
    numeric = table.numeric
    for column, head in enumerate(table.header, 1):
        box = cell_at(sheet, top, column)
        put_text(box, head.text)
        box.font = Font(name=look.FONT, size=11, bold=True, color="FFFFFF")
        box.fill, cells = PatternFill("solid", _ACCENT), table.column(column - 1)
        # On the right, a heading would be under its filter button.
        box.alignment = Alignment("center", "center") if numeric[column - 1] else _ALIGNED[False]
        _lay_column(sheet, top, column, cells, numeric[column - 1])
        longest = max((14 if c.formula else breadth(c.text) + 6 for c in cells[:500]), default=0)
        width = max(min(longest, WIDEST_COLUMN), breadth(head.text) + 6)
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.row_dimensions[top].height = 22
    if top == 1:
        sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
        last = len(table.rows) + 1 - table.has_total
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(table.header))}{last}"
        _fit_to_paper(sheet, "landscape")
    if table.has_total:
        for total in sheet[top + len(table.rows)]:
            total.font = _BOLD


def _lay_column(sheet: Worksheet, top: int, column: int, cells: list[Cell], numeric: bool) -> None:
    formats = [cell.figure.format for cell in cells if cell.number is not None and cell.figure]
    # One format for all keeps the decimal points in line, unless they differ in more than digits.
    alike = len({each.strip("#,0.") for each in formats}) == 1
    shared = max(formats, key=lambda each: (each.count("0"), len(each))) if alike else None
    for row, cell in enumerate(cells, top + 1):
        box = cell_at(sheet, row, column)
        if shared and (cell.formula or cell.number is not None):
            box.number_format = shared if cell.figure or shared != "0" else "General"
        _put(box, cell)
        box.border, box.alignment = _RULED, _ALIGNED[numeric]


def _put(box: OfficeCell, cell: Cell) -> None:
    if cell.figure:
        chosen = box.number_format
        box.value = cell.figure.value
        box.number_format = cell.figure.format if chosen == "General" else chosen
    elif cell.formula:
        box.value = cell.formula
    else:
        put_text(box, cell.text)


def fill_overview(sheet: Worksheet, document: Document, book: Book) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.column_dimensions["A"].width = TEXT_WIDTH
    _fit_to_paper(sheet, "portrait")
    row = _say(sheet, 1, document.title, Font(name=look.FONT, size=20, bold=True, color=_DARK))
    row = _say(sheet, row, document.subtitle, Font(name=look.FONT, size=12, color=look.MUTED))
    for block in book.overview:
        if isinstance(block, Heading):
            font = Font(name=look.FONT, size=max(11, 16 - 2 * block.level), bold=True, color=_DARK)
            row = _say(sheet, row + 1, plain(block.line), font)
        elif isinstance(block, Picture):
            image = Image(io.BytesIO(block.content))
            width, height = block.fitted(520, 360)
            image.width, image.height = round(width / 0.75), round(height / 0.75)
            sheet.add_image(image, f"A{row}")
            sheet.row_dimensions[row].height = height + 8
            row = _say(
                sheet, row + 1, block.caption, Font(name=look.FONT, size=10, color=look.MUTED)
            )
        else:
            row = _say(sheet, row, _marker(block) + plain(block.line), _font(block), block.depth)


def _marker(paragraph: Paragraph) -> str:
    return {"bullet": "•  ", "step": f"{paragraph.number}.  "}.get(paragraph.role, "")


def _font(paragraph: Paragraph) -> Font:
    if paragraph.role == "code":
        return Font(name=look.CODE_FONT, size=10)
    is_aside = paragraph.role in ("source", "note", "quote")
    return Font(name=look.FONT, size=11, color=look.MUTED if is_aside else look.INK)


def _say(sheet: Worksheet, row: int, text: str, font: Font, depth: int = 0) -> int:
    """Returns the next free row."""
    if not text:
        return row
    box, size = cell_at(sheet, row, 1), font.size or 11
    put_text(box, text)
    box.font, box.alignment = font, Alignment("left", "top", wrap_text=True, indent=2 * depth)
    lines = sum(math.ceil(breadth(s) * size / 11 / TEXT_WIDTH) or 1 for s in text.split("\n"))
    sheet.row_dimensions[row].height = min(lines * size * 1.36 + 5, 409)
    return row + 1


def _fit_to_paper(sheet: Worksheet, orientation: Literal["portrait", "landscape"]) -> None:
    sheet.HeaderFooter.oddFooter = HeaderFooterItem(right=_HeaderFooterPart("&A  |  &P"))
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = orientation, 0
    sheet.page_setup.fitToPage, sheet.page_setup.paperSize = True, A4
