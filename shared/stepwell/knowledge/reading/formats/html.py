"""Web pages: the content, without scripts, menus and the addresses of links."""

import re
from collections.abc import Iterator

from lxml import etree

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.markdown import fenced, literal, one_line
from stepwell.knowledge.reading.package import Element
from stepwell.knowledge.reading.tables import Grid, table_blocks
from stepwell.knowledge.reading.types import Block, Merge, Source, Unreadable

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol", "menu")
_BLOCKS = {
    *_HEADINGS,
    *_LISTS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
    *("legend", "li", "main", "p", "pre", "section", "summary", "table", "td", "th", "tr"),
}
_NOT_CONTENT = etree.XPath(
    """//script | //style | //template | //nav | //svg | //select | //iframe | //title | //rt | //rp
    | //button[not(@aria-expanded or ancestor::h2 or ancestor::h3)] | //annotation
    | //noscript[string-length(.) < 500] | //body//*[@hidden][not(@hidden='until-found' or @role)]
    | //*[@role='navigation' or @role='search' or @role='banner' or @role='contentinfo']
    | //body//*[contains(translate(@style, ' ', ''), 'display:none')][string-length(.) < 200]
    | //*[contains(@class, 'noprint') or contains(@class, 'editsection') or @class='headerlink']
    | //li[a[@hreflang and @lang]] | //label[@aria-hidden='true']
    | //sup[a[contains(@href, '#')]]"""
)
_MAIN = etree.XPath("//main | //*[@role='main']")
_LAYOUT_SIGNS = etree.XPath("@role='presentation' or .//h1 or .//h2 or .//pre")
_ROWS = etree.XPath("tr | thead/tr | tbody/tr | tfoot/tr | form/tr")
_LONGEST_CELL = 3000
_DEEPEST_INDENT = 6


def read(source: Source) -> Iterator[Block]:
    page = parse(source.data)
    if page is not None:
        yield Block(kind="title", text=page.findtext("head/title") or "")
        yield from content(page)


def parse(data: bytes) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # XHTML may close any tag in itself, where HTML would take all that follows for its content.
    text = re.sub(r"<(title|script|style|iframe|textarea)\b[^<>]*/>", "", decode(data))
    page = etree.fromstring(text.encode() or b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable("The page's tags are nested too deep. Print it to PDF and add that.")
    return page


def content(page: Element) -> Iterator[Block]:
    return _Flow().through(main_part(page))


def main_part(page: Element) -> Element:
    """Empties the page's menus and scripts, and returns the element that holds the rest."""
    for element in _NOT_CONTENT(page):
        element.clear(keep_tail=True)
    mains = _MAIN(page)
    return mains[0] if len(mains) == 1 and _text(mains[0]) else page


class _Flow:
    """Gathers running text into paragraphs and list items, without recursion: pages nest deeply."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._lists: list[int | None] = []  # The next number of each open list, if it has them.
        self._marker = ""

    def through(self, root: Element) -> Iterator[Block]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if element.tag in _BLOCKS:
                yield from self._flush()
            if event == "end":
                self._close(element, is_root=element is root)
            elif (blocks := _whole(element)) is not None:
                yield from blocks
                walk.skip_subtree()
            else:
                self._open(element)
        yield from self._flush()

    def _open(self, element: Element) -> None:
        if element.tag in _LISTS:
            self._lists.append(_number(element, "start", 1) if element.tag == "ol" else None)
        elif element.tag == "li":
            number = self._lists[-1] if self._lists else None
            if number is not None:
                self._lists[-1] = number + 1
            indent = "    " * min(len(self._lists) - 1, _DEEPEST_INDENT)
            self._marker = indent + ("- " if number is None else f"{number}. ")
        self._pieces.append("\n" if element.tag == "br" else _opening_text(element))

    def _close(self, element: Element, *, is_root: bool) -> None:
        if element.tag in _LISTS:
            self._lists.pop()
        elif element.tag == "li":
            self._marker = ""
        if not is_root:
            self._pieces.append((element.tail or "").replace("\n", " "))

    def _flush(self) -> Iterator[Block]:
        lines = map(one_line, "".join(self._pieces).split("\n"))
        text = literal("\n".join(lines).strip())
        self._pieces.clear()
        if text:
            yield Block(kind="item" if self._marker else "text", text=self._marker + text)
            self._marker = ""


def _whole(element: Element) -> list[Block] | None:
    """The blocks of an element that is read in one piece."""
    if element.tag in _HEADINGS:
        return [Block(kind="heading", level=int(str(element.tag)[1]), text=_text(element))]
    if element.tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        return [Block(text=fenced("".join(element.itertext())))]
    if element.tag == "table" and (grid := _grid(element)):
        captions = [Block(text=literal(_text(each))) for each in element.findall("caption")]
        return [*captions, *table_blocks(grid)]
    return None


def _grid(table: Element) -> Grid | None:
    """The cells of a table of data. One that only lays the page out has none."""
    lines = [list(row.iterchildren("td", "th")) for row in _ROWS(table)]
    has_headers = any(cell.tag == "th" for line in lines for cell in line)
    frames_tables = not has_headers and table.find(".//table") is not None
    if len(lines) < 2 or max(map(len, lines)) < 2 or frames_tables or _LAYOUT_SIGNS(table):
        return None
    rows: list[list[str]] = []
    merges: list[Merge] = []
    covered_until: dict[int, int] = {}
    for at, line in enumerate(lines):
        row: list[str] = []
        for cell in line:
            while covered_until.get(len(row), 0) > at:
                row.append("")
            height, width = (max(1, _number(cell, span, 1)) for span in ("rowspan", "colspan"))
            if height * width > 1:
                merges.append(Merge(at, len(row), height, width))
                covered_until |= dict.fromkeys(range(len(row), len(row) + width), at + height)
            row += [_text(cell), *[""] * (width - 1)]
            limits.check_cells(len(row) * len(lines))
        rows.append(row)
    holds_prose = any(len(cell) > _LONGEST_CELL for row in rows for cell in row)
    return None if holds_prose and not has_headers else Grid(rows, merges)


def _text(root: Element) -> str:
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in _BLOCKS or element.tag == "br":
            pieces.append(" ")
        if event == "start":
            pieces.append(_opening_text(element))
        elif element is not root:
            pieces.append(element.tail or "")
    return one_line("".join(pieces))


def _opening_text(element: Element) -> str:
    if element.tag == "img":
        description = element.get("alt", "")
        return f" {one_line(description)} " if description else ""
    text = (element.text or "").replace("\n", " ")
    # Without a mark, ten to the power of three would read as 103.
    return f"^{text}" if element.tag == "sup" and re.fullmatch(r"[-−]?\d+", text) else text


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if re.fullmatch(r"[0-9]{1,4}", value) else default
