"""Excel workbooks: each sheet under its name, with values much as Excel shows them."""

import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.package import Package
from stepwell.knowledge.reading.sheets import sheet_blocks
from stepwell.knowledge.reading.tables import Grid
from stepwell.knowledge.reading.types import Block, Merge, Source

_Rows = dict[int, dict[int, str]]
"""What each filled cell shows, by row and column."""

_LAST_ROW = 1_048_576
_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
_CURRENCY = re.compile(r"(?<!\[)\$|[€£¥￥₹₩]")

# They tell of features that openpyxl would drop on saving, and we never save.
warnings.filterwarnings("ignore", module="openpyxl")


def read(source: Source) -> Iterator[Block]:
    for title, grid in grids_of(source.data):
        yield Block(kind="heading", level=2, text=title)
        yield from sheet_blocks(grid)


def grids_of(data: bytes) -> Iterator[tuple[str, Grid]]:
    """Each visible sheet that holds anything, with its name."""
    package = Package(data)
    workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    cells = 0
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        # In the mode that streams rows, openpyxl doesn't tell of merged cells.
        xml = package.read(sheet._worksheet_path)  # type: ignore[attr-defined]
        rows = _rows(sheet, cells)
        if _UNCALCULATED.search(xml):
            # A workbook that a script wrote has only formulas until Excel opens it.
            formulas = load_workbook(io.BytesIO(data), read_only=True)[sheet.title]
            rows = {at: row | rows.get(at, {}) for at, row in _rows(formulas, cells).items()}
        if rows:
            cells += sum(map(len, rows.values()))
            yield sheet.title, _grid(rows, xml)


def _rows(sheet: Any, cells: int) -> _Rows:
    sheet.reset_dimensions()  # Many programs state a size that is wrong.
    rows: _Rows = {}
    for number, line in enumerate(islice(sheet.iter_rows(), _LAST_ROW), start=1):
        filled = (cell for cell in line if cell.value is not None)
        if row := {cell.column: _shown(cell.value, cell.number_format) for cell in filled}:
            rows[number] = row
            cells += len(row)
            limits.check_cells(cells)
    return rows


def _grid(rows: _Rows, xml: bytes) -> Grid:
    """Blank stretches shrink to one row, so that a stray cell far away costs nothing."""
    numbers = sorted({*rows, *(number + 1 for number in rows)})
    columns = sorted({column for row in rows.values() for column in row})
    limits.check_cells(len(numbers) * len(columns))
    merges = []
    for reference in _MERGE.findall(xml):
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference.decode()))
        if left in rows.get(top, ()):
            row, column = bisect_left(numbers, top), bisect_left(columns, left)
            height, width = (
                bisect_right(numbers, bottom) - row,
                bisect_right(columns, right) - column,
            )
            merges.append(Merge(row, column, height, width))
    return Grid([[rows.get(at, {}).get(c, "") for c in columns] for at in numbers], merges)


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
