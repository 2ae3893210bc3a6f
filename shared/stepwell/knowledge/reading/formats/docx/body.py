"""A Word document's paragraphs, tables and notes, in order."""

import re
from collections.abc import Iterator
from dataclasses import replace

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.drawings import drawing_blocks
from stepwell.knowledge.reading.formats.docx.numbering import BULLET, Numbering
from stepwell.knowledge.reading.formats.docx.revisions import accept_changes
from stepwell.knowledge.reading.formats.docx.styles import Styles, attribute, setting
from stepwell.knowledge.reading.markdown import literal, one_line
from stepwell.knowledge.reading.package import Element, Package, linked, tag
from stepwell.knowledge.reading.tables import Grid, table_blocks
from stepwell.knowledge.reading.types import Block, Merge

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LONGEST_HEADING = 150
_LONGEST_BOLD_HEADING = 80


class Body:
    def __init__(self, package: Package, path: str) -> None:
        self._package = package
        self._relations = package.relations(path)
        self._root = package.xml(path)
        accept_changes(self._root)
        self._styles = Styles(self._part("styles"))
        self._numbering = Numbering(self._part("numbering"), self._styles)
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            if (part := self._part(f"{kind}s")) is not None
            for note in part
        }
        self._notes_cited = 0
        self._notes_due: list[tuple[int, Element]] = []
        self._level = 1

    def blocks(self) -> Iterator[Block]:
        """A note follows the paragraph that cites it, so that the two are found together."""
        for element in _contents(self._root):
            yield from self._blocks(element)
            due, self._notes_due = self._notes_due, []
            for number, note in due:
                yield Block(text=f"[^{number}]: {self._flat_text(note)}")
        yield from self._margins()

    def pictures(self) -> list[str]:
        return linked(self._root, self._relations, "image")

    def _part(self, kind: str) -> Element | None:
        return next(self._parts(kind), None)

    def _parts(self, *kinds: str) -> Iterator[Element]:
        for relation in self._relations.values():
            if relation.kind in kinds:
                part = self._package.xml(relation.path)
                accept_changes(part)
                yield part

    def _margins(self) -> Iterator[Block]:
        """Headers and footers, once each: a reference or a sender may stand nowhere else."""
        for text in dict.fromkeys(map(self._flat_text, self._parts("header", "footer"))):
            if re.search(r"[^\W\d]", re.sub(r"(?i)\b(?:page|of)\b|[第共页]", "", text)):
                yield Block(text=literal(text))

    def _blocks(self, element: Element) -> Iterator[Block]:
        if tag(element) == "tbl":
            yield from self._table(element)
            return
        boxes: list[Element] = []
        label = self._numbering.count(element)
        if text := "".join(self._runs(element, boxes)).strip():
            numbered = f"{label.text} {text}".lstrip() if label else text
            if label and label.text == BULLET:
                yield Block(kind="item", text="  " * label.depth + literal(numbered))
            elif level := self._heading_level(element, text):
                yield Block(kind="heading", level=level, text=numbered)
            else:
                yield Block(text=literal(numbered))
        for box in boxes:
            yield from self._inside(box)
        if element.find(".//{*}graphicData") is not None:
            for path in linked(element, self._relations, "chart", "diagramData"):
                yield from drawing_blocks(self._package.xml(path))

    def _heading_level(self, paragraph: Element, text: str) -> int | None:
        """Contracts give whole clauses a heading's style, and many people just use bold."""
        level = self._styles.heading_level(paragraph)
        if level and len(text) <= _LONGEST_HEADING:
            self._level = level
            return level
        is_short = len(text) <= _LONGEST_BOLD_HEADING and not text.endswith((".", "。", ":", "："))
        return self._level + 1 if is_short and _is_bold(paragraph) else None

    def _runs(self, parent: Element, boxes: list[Element]) -> Iterator[str]:
        for element in parent:
            name = tag(element)
            if name == "t":
                is_raised = setting(parent, "rPr", "vertAlign") == "superscript"
                text = element.text or ""
                yield f"^{text}" if is_raised and text.lstrip("-−").isdecimal() else text
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name == "txbxContent":
                boxes.append(element)
            elif name in ("footnoteReference", "endnoteReference"):
                yield self._cite(name.removesuffix("Reference"), attribute(element, "id"))
            elif name not in ("pPr", "rPr"):
                yield from self._runs(element, boxes)

    def _cite(self, kind: str, key: str | None) -> str:
        if (note := self._notes.pop((kind, key), None)) is None:
            return ""
        self._notes_cited += 1
        self._notes_due.append((self._notes_cited, note))
        return f"[^{self._notes_cited}]"

    def _table(self, table: Element) -> Iterator[Block]:
        lines = [(row, list(_contents(row, ("tc",)))) for row in _contents(table, ("tr",))]
        if all(len(cells) == 1 for _, cells in lines):
            for _, [frame] in lines:
                yield from self._inside(frame)
            return
        rows: list[list[str]] = []
        merges: list[Merge] = []
        above: dict[int, int] = {}  # For each column, which of the merges last began in it.
        for at, (line, cells) in enumerate(lines):
            row = [""] * _columns(setting(line, "trPr", "gridBefore") or "0")
            for cell in cells:
                width = _columns(setting(cell, "tcPr", "gridSpan") or "1")
                joined = cell.find("{*}tcPr/{*}vMerge")
                if joined is not None and attribute(joined) != "restart" and len(row) in above:
                    merge = merges[above[len(row)]]
                    merges[above[len(row)]] = replace(merge, height=at - merge.row + 1)
                elif joined is not None or width > 1:
                    above[len(row)] = len(merges)
                    merges.append(Merge(at, len(row), 1, width))
                row += [self._flat_text(cell), *[""] * (width - 1)]
            limits.check_cells(len(row) * len(lines))
            rows.append(row)
        yield from table_blocks(Grid(rows, merges))

    def _inside(self, holder: Element) -> Iterator[Block]:
        for element in _contents(holder):
            yield from self._blocks(element)

    def _flat_text(self, holder: Element) -> str:
        pieces = (
            block.text or "; ".join(", ".join(filter(None, row)) for row in block.rows)
            for block in self._inside(holder)
        )
        return one_line(" ".join(piece.removeprefix("\\") for piece in pieces))


def _contents(parent: Element, names: tuple[str, ...] = ("p", "tbl")) -> Iterator[Element]:
    """The children of these names, through the content controls and the like that wrap them."""
    for child in parent:
        if tag(child) in names:
            yield child
        else:
            yield from _contents(child, names)


def _is_bold(paragraph: Element) -> bool:
    runs = [run for run in paragraph.iter("{*}r") if (run.findtext("{*}t") or "").strip()]
    marks = [run.find("{*}rPr/{*}b") for run in runs]
    return all(mark is not None and attribute(mark) not in ("0", "false") for mark in marks)


def _columns(count: str) -> int:
    return min(int(count), 64)  # Word's own limit.
