"""Charts and SmartArt, which Word and PowerPoint store alike."""

from collections.abc import Iterator

from stepwell.knowledge.reading.markdown import literal, one_line
from stepwell.knowledge.reading.package import Element
from stepwell.knowledge.reading.tables import Grid, table_blocks
from stepwell.knowledge.reading.types import Block


def drawing_blocks(drawing: Element, page: int | None = None) -> Iterator[Block]:
    """Its titles and labels, then the figures that it plots as a table."""
    for paragraph in drawing.iterfind(".//{*}p"):
        text = one_line("".join(run.text or "" for run in paragraph.iter("{*}t")))
        yield Block(text=literal(text), page=page)
    series = drawing.findall(".//{*}ser")
    if not series:
        return
    labels = _points(series[0], "cat") or _points(series[0], "xVal")
    values = [_points(each, "val") or _points(each, "yVal") for each in series]
    names = [each.findtext("{*}tx//{*}v") or "Value" for each in series]
    rows = [
        [labels.get(at, str(at + 1)), *(column.get(at, "") for column in values)]
        for at in sorted({at for column in values for at in column})
    ]
    yield from table_blocks(Grid([["Category", *names], *rows]), page)


def _points(series: Element, axis: str) -> dict[int, str]:
    # Labels may come in several levels, of which the first is the finest.
    points = reversed(series.findall(f"{{*}}{axis}//{{*}}pt"))
    return {int(point.get("idx", 0)): point.findtext("{*}v") or "" for point in points}
