"""Charts that stay editable in Word and PowerPoint. Both hold the same XML, with a workbook."""

import io

from openpyxl import Workbook
from pptx.chart.chart import Chart as OfficeChart
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.text.text import TextFrame
from pptx.util import Pt

from stepwell.artifacts.document import Chart
from stepwell.artifacts.writers import look
from stepwell.artifacts.writers.cells import cell_at, put_text

TYPES = {
    "column": XL_CHART_TYPE.COLUMN_CLUSTERED,
    "bar": XL_CHART_TYPE.BAR_CLUSTERED,
    "line": XL_CHART_TYPE.LINE,
    "pie": XL_CHART_TYPE.PIE,
}


class ChartData(CategoryChartData):  # type: ignore[misc]
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart.number_format.replace('"', ""))
        self._chart = chart
        self.categories = chart.categories
        for series in chart.series:
            self.add_series(series.name, series.values)

    @property
    def xlsx_blob(self) -> bytes:
        """The library's own workbook would turn a label that begins with `=` into a formula."""
        book, saved = Workbook(), io.BytesIO()
        sheet = book.worksheets[0]
        sheet.title = "Sheet1"
        for row, category in enumerate(self._chart.categories, 2):
            put_text(cell_at(sheet, row, 1), category)
        for column, series in enumerate(self._chart.series, 2):
            put_text(cell_at(sheet, 1, column), series.name)
            for row, value in enumerate(series.values, 2):
                sheet.cell(row, column, value)
        book.save(saved)
        return saved.getvalue()


def dress(drawn: OfficeChart, chart: Chart, size: float) -> None:
    """`size` is that of its labels, in points."""
    drawn.font.size = Pt(size)
    drawn.has_title = bool(chart.title)
    if chart.title:
        _caption(drawn.chart_title.text_frame, chart.title, size * 1.2, bold=True)
    drawn.has_legend = len(chart.series) > 1 or chart.kind == "pie"
    if drawn.legend:
        drawn.legend.position = XL_LEGEND_POSITION.BOTTOM
        drawn.legend.include_in_layout = False
    plot = drawn.plots[0]
    plot.vary_by_categories = chart.kind == "pie"
    _colour(drawn, chart)
    if chart.labels_values:
        for series in plot.series:
            labels = series.data_labels
            labels.show_percentage, labels.show_value = chart.kind == "pie", chart.kind != "pie"
            labels.position = XL_LABEL_POSITION.OUTSIDE_END
    if chart.kind in ("column", "bar"):
        plot.gap_width = 60
    if chart.kind != "pie":
        _axes(drawn, chart, size)


def _colour(drawn: OfficeChart, chart: Chart) -> None:
    for n, series in enumerate(drawn.plots[0].series, 1):
        if chart.kind == "line":
            series.format.line.color.theme_color = MSO_THEME_COLOR[f"ACCENT_{n}"]
            series.format.line.width = Pt(2.25)
            continue
        parts = enumerate(series.points, 1) if chart.kind == "pie" else [(n, series)]
        for accent, part in parts:
            part.format.fill.solid()
            part.format.fill.fore_color.theme_color = MSO_THEME_COLOR[f"ACCENT_{accent}"]


def _axes(drawn: OfficeChart, chart: Chart, size: float) -> None:
    across, up, grey = drawn.category_axis, drawn.value_axis, RGBColor.from_string(look.RULE)
    across.major_tick_mark = up.major_tick_mark = XL_TICK_MARK.NONE
    across.format.line.color.rgb = up.major_gridlines.format.line.color.rgb = grey
    across.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    up.format.line.fill.background()
    up.tick_labels.number_format = chart.axis_format
    if chart.starts_at_zero:
        up.minimum_scale = 0
    if chart.kind == "bar":
        across.reverse_order = True
        up.tick_label_position = XL_TICK_LABEL_POSITION.HIGH
    if chart.unit:
        _caption(up.axis_title.text_frame, chart.unit, size, bold=False)


def _caption(frame: TextFrame, text: str, size: float, *, bold: bool) -> None:
    run = frame.paragraphs[0].add_run()
    run.text, run.font.size, run.font.bold = text, Pt(size), bold
