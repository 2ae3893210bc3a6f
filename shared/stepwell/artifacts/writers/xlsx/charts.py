"""Charts that read their sheet's cells, and so follow when those are edited."""

from typing import Final

from openpyxl.chart import BarChart, LineChart, PieChart, Reference
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.marker import DataPoint
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.colors import ColorChoice, SchemeColor
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties, Paragraph, RegularTextRun
from openpyxl.worksheet.worksheet import Worksheet

from stepwell.artifacts.document import Chart
from stepwell.artifacts.writers import look

Drawn = BarChart | LineChart | PieChart

ACCENTS: Final = ("accent1", "accent2", "accent3", "accent4", "accent5", "accent6")


def drawn_chart(chart: Chart, sheet: Worksheet, header_row: int, first_column: int) -> Drawn:
    drawn: Drawn = {"line": LineChart, "pie": PieChart}.get(chart.kind, BarChart)()
    last_row = header_row + len(chart.table.rows)
    for series in chart.series:
        column = first_column + series.column
        drawn.add_data(
            Reference(sheet, column, header_row, column, last_row), titles_from_data=True
        )
    drawn.set_categories(Reference(sheet, first_column, header_row + 1, first_column, last_row))
    drawn.width, drawn.height, drawn.roundedCorners = 17, 9, False
    drawn.title = _title(chart.title, 1200, bold=True)
    if drawn.legend and (len(chart.series) > 1 or chart.kind == "pie"):
        drawn.legend.position, drawn.legend.overlay = "b", False
    else:
        drawn.legend = None
    _dress_series(drawn, chart)
    if not isinstance(drawn, PieChart):
        _dress_axes(drawn, chart)
    return drawn


def _dress_series(drawn: Drawn, chart: Chart) -> None:
    is_pie = chart.kind == "pie"
    drawn.varyColors = is_pie
    for n, series in enumerate(drawn.series):
        if chart.kind == "line":
            line = LineProperties(solidFill=_accent(n), w=28575)
            series.graphicalProperties, series.smooth = GraphicalProperties(ln=line), False
        elif is_pie:
            fills = (
                GraphicalProperties(solidFill=_accent(at)) for at in range(len(chart.table.rows))
            )
            series.data_points = [DataPoint(at, spPr=fill) for at, fill in enumerate(fills)]
        else:
            series.graphicalProperties = GraphicalProperties(solidFill=_accent(n))
            series.invertIfNegative = False
        if chart.labels_values:
            series.dLbls = DataLabelList(
                dLblPos="outEnd",
                showVal=not is_pie,
                showPercent=is_pie,
                showSerName=False,
                showCatName=False,
                showLegendKey=False,
            )


def _dress_axes(drawn: BarChart | LineChart, chart: Chart) -> None:
    across, up = drawn.x_axis, drawn.y_axis
    across.delete = up.delete = False
    across.tickLblPos = "low"
    across.spPr = GraphicalProperties(ln=LineProperties(solidFill=look.RULE))
    up.spPr = GraphicalProperties(ln=LineProperties(noFill=True))
    up.title, up.number_format = _title(chart.unit, 1000, bold=False), chart.axis_format
    if up.majorGridlines:
        up.majorGridlines.spPr = across.spPr
    if chart.starts_at_zero:
        up.scaling.min = 0
    if isinstance(drawn, BarChart):
        drawn.gapWidth = 60
        if chart.kind == "bar":
            drawn.type, across.scaling.orientation, up.tickLblPos = "bar", "maxMin", "high"


def _accent(n: int) -> ColorChoice:
    return ColorChoice(schemeClr=SchemeColor(val=ACCENTS[n]))  # type: ignore[arg-type]


def _title(text: str, size: int, *, bold: bool) -> Title | None:
    run = RegularTextRun(CharacterProperties(sz=size, b=bold), text)
    return Title(Text(rich=RichText(p=[Paragraph(r=[run])])), overlay=False) if text else None
