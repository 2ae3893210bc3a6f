"""Excel workbooks: each sheet under its name, with values much as Excel shows them."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal
from itertools import zip_longest
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.package import Package
from stepwell.knowledge.reading.sheets import sheet_blocks
from stepwell.knowledge.reading.tables import Grid
from stepwell.knowledge.reading.types import Block, Merge, Source

_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
_CURRENCY = re.compile(r"(?<!\[)\$|[€£¥￥₹₩]")

# They tell of features that openpyxl would drop on saving, and we never save.
warnings.filterwarnings("ignore", module="openpyxl")


def read(source: Source) -> Iterator[Block]:
    package = Package(source.data)
    workbook = load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
    cells = 0
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        # In the mode that streams rows, openpyxl doesn't tell of merged cells.
        xml = package.read(sheet._worksheet_path)  # type: ignore[attr-defined]
        rows = []
        for row in _rows(sheet):
            rows.append(row)
            cells += len(row)
            limits.check_cells(cells)
        if _UNCALCULATED.search(xml):
            formulas = load_workbook(io.BytesIO(source.data), read_only=True)[sheet.title]
            rows = [_or_formulas(*pair) for pair in zip(rows, _rows(formulas), strict=True)]
        while rows and not rows[-1]:
            rows.pop()
        if rows:
            yield Block(kind="heading", level=2, text=sheet.title)
            yield from sheet_blocks(Grid(rows, list(_merges(xml))))


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Many programs state a size that is wrong.
    for cells in sheet.iter_rows():
        row = [
            "" if cell.value is None else _shown(cell.value, cell.number_format) for cell in cells
        ]
        while row and not row[-1]:
            row.pop()
        yield row


def _or_formulas(values: list[str], formulas: list[str]) -> list[str]:
    """A workbook that a script wrote has no results until Excel opens it."""
    return [value or formula for value, formula in zip_longest(values, formulas, fillvalue="")]


def _merges(xml: bytes) -> Iterator[Merge]:
    for reference in _MERGE.findall(xml):
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference.decode()))
        yield Merge(top - 1, left - 1, bottom - top + 1, right - left + 1)


def _shown(value: object, number_format: str | None) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, (number_format or "").partition(";")[0])
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(getattr(value, "text", value))


def _number(value: float, number_format: str) -> str:
    """Percentages, currencies and leading zeros carry meaning. Rounding loses some, so only a
    value that is the noise of a calculation is cut to the places that the sheet shows."""
    pattern = _LITERAL.sub("", number_format)
    percent = "%" if "%" in pattern else ""
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    if percent:
        number = number.scaleb(2)
    places = pattern.partition(".")[2].count("0")
    if "0" in pattern and "E" not in pattern and len(f"{number:f}".partition(".")[2]) > 6:
        rounded = number.quantize(Decimal(10) ** -max(places, 2), ROUND_HALF_UP)
        number = rounded if abs(number) >= 1 else Decimal(f"{number:.4g}")
    digits = f"{number:f}".zfill(len(pattern) if set(pattern) == {"0"} else 0)
    currency = _CURRENCY.search(number_format)
    return f"{currency[0] if currency else ''}{digits}{percent}"
