"""PowerPoint: each slide as a page, with its tables, charts and speaker's notes."""

from collections.abc import Iterator

from stepwell.knowledge.reading.drawings import drawing_blocks
from stepwell.knowledge.reading.markdown import literal, one_line
from stepwell.knowledge.reading.package import Element, Package, Relation, linked, references, tag
from stepwell.knowledge.reading.pictures import embedded_scans
from stepwell.knowledge.reading.tables import Grid, table_blocks
from stepwell.knowledge.reading.types import Block, Merge, Scan, Source

_PRESENTATION = "ppt/presentation.xml"
_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_SAME_ROW = 180_000  # Half a centimetre. Shapes set side by side are seldom exactly level.


def count_pages(data: bytes) -> int:
    return len(_slides(Package(data)))


def read(source: Source) -> Iterator[Block | Scan]:
    package = Package(source.data)
    slides = _slides(package)
    for number in source.part.pages(len(slides)):
        yield from _slide(package, slides[number - 1], number)


def _slides(package: Package) -> list[str]:
    relations = package.relations(_PRESENTATION)
    listed = package.xml(_PRESENTATION).iterfind("{*}sldIdLst/{*}sldId")
    return [relations[key].path for slide in listed for key in references(slide)]


def _slide(package: Package, path: str, page: int) -> Iterator[Block | Scan]:
    slide, relations = package.xml(path), package.relations(path)
    shapes = list(_in_reading_order(slide.findall("{*}cSld/{*}spTree/*")))
    title = " ".join(_text(shape) for shape in shapes if _role(shape) in _TITLES).strip()
    body = [
        block
        for shape in shapes
        if _role(shape) not in (*_TITLES, *_FURNITURE)
        for block in _shape(shape, package, relations, page)
        if block.text or block.rows
    ]
    pictures = [] if body else linked(slide, relations, "image")
    scans = [scan for each in pictures for scan in embedded_scans(package.read(each), page)]
    notes = "\n".join(_notes(package, relations))
    if title or body or notes:
        if page == 1:
            yield Block(kind="title", text=title)
        yield Block(kind="heading", level=2, text=title or f"Slide {page}", page=page)
    yield from body
    yield from scans
    for picture in slide.iterfind(".//{*}nvPicPr/{*}cNvPr"):
        if " " in (description := one_line(picture.get("descr", ""))):
            yield Block(text=f"Picture: {description}", page=page)
    if notes:
        yield Block(text=f"Notes: {literal(notes)}", page=page)


def _in_reading_order(shapes: list[Element]) -> Iterator[Element]:
    for shape in sorted(shapes, key=_position):
        if tag(shape) == "grpSp":
            yield from _in_reading_order(list(shape))
        elif tag(shape) == "AlternateContent":
            yield from _in_reading_order(shape.findall("{*}Choice/*"))
        else:
            yield shape


def _position(shape: Element) -> tuple[int, int]:
    """Placeholders that stay where their layout puts them have no position, and come first."""
    corner = shape.find(".//{*}off")
    if corner is None:
        return -1, 0
    return int(float(corner.get("y", 0))) // _SAME_ROW, int(float(corner.get("x", 0)))


def _shape(
    shape: Element, package: Package, relations: dict[str, Relation], page: int
) -> Iterator[Block]:
    if (table := shape.find(".//{*}tbl")) is not None:
        yield from table_blocks(_grid(table), page)
    for path in linked(shape, relations, "chart", "diagramData"):
        yield from drawing_blocks(package.xml(path), page)
    paragraphs = [each for each in shape.iterfind("{*}txBody/{*}p") if _text(each)]
    for paragraph in paragraphs:
        is_listed = len(paragraphs) > 1 and _role(shape) in ("body", "obj")
        if is_listed or paragraph.find("{*}pPr/{*}buChar") is not None:
            style = paragraph.find("{*}pPr")
            indent = "  " * min(0 if style is None else int(style.get("lvl", 0)), 8)
            yield Block(kind="item", text=f"{indent}- {_text(paragraph)}", page=page)
        else:
            yield Block(text=literal(_text(paragraph)), page=page)


def _grid(table: Element) -> Grid:
    cells = [row.findall("{*}tc") for row in table.findall("{*}tr")]
    merges = [
        Merge(row, column, int(cell.get("rowSpan", 1)), int(cell.get("gridSpan", 1)))
        for row, line in enumerate(cells)
        for column, cell in enumerate(line)
        if (cell.get("rowSpan") or cell.get("gridSpan"))
        and not (cell.get("hMerge") or cell.get("vMerge"))
    ]
    return Grid([[_text(cell) for cell in line] for line in cells], merges)


def _notes(package: Package, relations: dict[str, Relation]) -> Iterator[str]:
    for relation in relations.values():
        if relation.kind == "notesSlide":
            for shape in package.xml(relation.path).iter("{*}sp"):
                if _role(shape) not in _FURNITURE:
                    yield from filter(None, map(_text, shape.iter("{*}p")))


def _role(shape: Element) -> str | None:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return None if placeholder is None else placeholder.get("type", "obj")


def _text(element: Element) -> str:
    pieces = element.iter("{*}t", "{*}br", "{*}p")
    return one_line("".join(each.text or "" if tag(each) == "t" else " " for each in pieces))
