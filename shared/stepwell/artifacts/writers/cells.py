"""The one way that text gets into a spreadsheet's cell."""

from openpyxl.cell.cell import Cell, MergedCell
from openpyxl.worksheet.worksheet import Worksheet

from stepwell.errors import Invalid

LONGEST_TEXT = 32_767


def cell_at(sheet: Worksheet, row: int, column: int) -> Cell:
    cell = sheet.cell(row, column)
    if isinstance(cell, MergedCell):
        raise Invalid(f"The template has merged cells at {cell.coordinate}, where the data goes.")
    return cell


def put_text(cell: Cell, text: str) -> None:
    """It stays text whatever it begins with, also after someone edits the cell."""
    if len(text) > LONGEST_TEXT:
        raise Invalid(f"A cell holds {LONGEST_TEXT:,} characters. Shorten {text[:40]!r}.")
    if text:
        cell.value = text
        cell.data_type = "s"
        if text[0] in "=+-@0123456789":
            cell.quotePrefix = True
