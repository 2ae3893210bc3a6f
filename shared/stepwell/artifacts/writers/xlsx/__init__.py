"""Excel workbooks."""

import io
from html import escape

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import Cell
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.theme import theme_xml

from stepwell.artifacts.document import Document, Table
from stepwell.artifacts.formats import Found
from stepwell.artifacts.writers import markup
from stepwell.artifacts.writers.cells import put_text
from stepwell.artifacts.writers.office import filled, opened, themed
from stepwell.artifacts.writers.xlsx.plan import Sheet, deal
from stepwell.artifacts.writers.xlsx.sheets import fill_overview, fill_sheet, find_header
from stepwell.errors import TooLarge

MAX_TEMPLATE_CELLS = 500_000
PREVIEWED_ROWS = 200


def write(document: Document, template: bytes | None) -> bytes:
    file, book = _users_book(template, document) if template else _own_book(), deal(document)
    unused: list[Worksheet] = list(file.worksheets)
    for planned in book.sheets:
        fill_sheet(_claim(unused, planned) or file.create_sheet(planned.name), planned)
    if book.overview or document.subtitle or not file.worksheets:
        fill_overview(
            file.create_sheet(book.overview_name, None if template else 0), document, book
        )
    file.properties.title, file.properties.creator = document.title, None
    saved = io.BytesIO()
    file.save(saved)
    return saved.getvalue()


def reopen(content: bytes) -> Found:
    file = load_workbook(io.BytesIO(content))
    texts = [c.value for sheet in file for row in sheet for c in row if c.data_type == "s"]
    charts, pictures = (sum(len(getattr(s, kind)) for s in file) for kind in ("_charts", "_images"))
    return Found([*file.sheetnames, *map(str, texts)], charts, pictures)


def preview(document: Document) -> str:
    book = deal(document)
    tabs = [(sheet.name, _likeness(sheet)) for sheet in book.sheets]
    if book.overview or document.subtitle:
        tabs.insert(0, (book.overview_name, markup.masthead(document) + markup.flow(book.overview)))
    body = "".join(f'<section><h2 class="tab">{escape(n)}</h2>{html}</section>' for n, html in tabs)
    return markup.page(document, f"<main>{body}</main>", "sheets")


def _likeness(sheet: Sheet) -> str:
    rows = sheet.table.rows
    more = f"<aside>{PREVIEWED_ROWS} / {len(rows):,}</aside>" if len(rows) > PREVIEWED_ROWS else ""
    shown = Table(sheet.table.header, rows[:PREVIEWED_ROWS])
    return markup.flow([shown]) + more + markup.flow(sheet.charts)


def _own_book() -> Workbook:
    file = Workbook()
    file.remove(file.worksheets[0])
    file.loaded_theme = themed(theme_xml.encode())
    return file


def _users_book(template: bytes, document: Document) -> Workbook:
    file = load_workbook(opened(template, "sheet"))
    if sum(sheet.max_row * sheet.max_column for sheet in file) > MAX_TEMPLATE_CELLS:
        raise TooLarge("The template's sheets are too large. Delete their unused rows and columns.")
    for cell in (cell for sheet in file for row in sheet for cell in row):
        if isinstance(cell, Cell) and cell.data_type == "s" and "{{" in str(cell.value):
            text, cell.value = filled(str(cell.value), document), None
            put_text(cell, text)
    return file


def _claim(unused: list[Worksheet], planned: Sheet) -> Worksheet | None:
    """The template's sheet with the table's name, or else with its header."""
    named = [sheet for sheet in unused if sheet.title.lower() == planned.name.lower()]
    for sheet in named or [sheet for sheet in unused if find_header(sheet, planned.table)]:
        unused.remove(sheet)
        return sheet
    return None
