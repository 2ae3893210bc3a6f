"""Markdown as blocks. HTML in it is text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from stepwell.artifacts.document import (
    Break,
    Cell,
    Heading,
    Line,
    Paragraph,
    Span,
    Table,
    clean,
    plain,
)
from stepwell.artifacts.drafting.tables import table_of
from stepwell.errors import Invalid
from stepwell.knowledge.citations.marks import find_marks

_PARSER = MarkdownIt("js-default")
_LINKS = ("http://", "https://", "mailto:")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
# CommonMark doesn't close `**结论：**文字`. It does with a character before the stars that is
# neither space nor punctuation, and `clean` takes that one out again.
_BOLD = re.compile(r"\*\*([^*\s](?:[^*\n]*[^*\s])?)\*\*")
_GLUED = "**\ufffe\\1\ufffe**"


@dataclass(frozen=True)
class ImageAt:
    path: str
    caption: str


@dataclass(frozen=True)
class ChartText:
    json: str


Parsed = Heading | Paragraph | Table | Break | ImageAt | ChartText


def parse(markdown: str, numbers: Mapping[int, int]) -> list[Parsed]:
    """`numbers` gives each cited source's number in the document."""
    text = _BOLD.sub(_GLUED, clean(markdown))
    root = Node(_PARSER.parse(text))
    _check_rows(root, text.split("\n"))
    return list(_Reader(numbers).blocks(root, Paragraph(())))


def _check_rows(root: Node, lines: list[str]) -> None:
    """Markdown drops the cells that a row has beyond its header's, and says nothing."""
    for row in (node for node in root.walk() if node.type == "tr"):
        line = lines[row.map[0]] if row.map else ""
        if len(_CELL_EDGE.split(line.lstrip("> ").strip("| "))) > len(row.children):
            raise Invalid(
                f"The row {clean(line)[:60]!r} has more cells than its table's header. "
                "Write a bar inside a cell as \\|."
            )


class _Reader:
    def __init__(self, numbers: Mapping[int, int]) -> None:
        self._numbers = numbers

    def blocks(self, parent: Node, setting: Paragraph) -> Iterator[Parsed]:
        """`setting` has the role and depth of the paragraphs at this place."""
        for node in parent.children:
            match node.type:
                case "heading":
                    yield Heading(int(node.tag[1]), self._line(node))
                case "paragraph":
                    line = self._line(node)
                    yield from [replace(setting, line=line)] if plain(line).strip() else ()
                case "blockquote":
                    yield from self.blocks(node, replace(setting, role="quote"))
                case "bullet_list" | "ordered_list":
                    yield from self._items(node, setting.depth)
                case "fence" | "code_block":
                    yield _fenced(node)
                case "table":
                    rows = [row for part in node.children for row in part.children]
                    header, *body = [[Cell(self._line(c)) for c in row.children] for row in rows]
                    yield table_of(header, body)
                case "hr":
                    yield Break()
            if node.type in ("heading", "paragraph", "table"):
                yield from _images(node)

    def _items(self, node: Node, depth: int) -> Iterator[Parsed]:
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            blocks = list(self.blocks(item, Paragraph((), depth=depth + 1)))
            first = blocks[0] if blocks else None
            if isinstance(first, Paragraph) and first.role == "body":
                is_step = node.type == "ordered_list"
                blocks[0] = Paragraph(first.line, "step" if is_step else "bullet", depth, number)
            yield from blocks

    def _line(self, node: Node) -> Line:
        return tuple(self._spans(node, Span("")))

    def _spans(self, parent: Node, look: Span) -> Iterator[Span]:
        for node in parent.children:
            match node.type:
                case "text":
                    yield from self._marked(_LINE_BREAK.sub("\n", clean(node.content)), look)
                case "code_inline":
                    yield replace(look, text=clean(node.content), code=True)
                case "softbreak" | "hardbreak":
                    yield replace(look, text="\n")
                case "image":
                    pass
                case _:
                    yield from self._spans(node, _look_inside(node, look))

    def _marked(self, text: str, look: Span) -> Iterator[Span]:
        at = 0
        for marks in find_marks(text, self._numbers) if self._numbers else ():
            if all(n in self._numbers for n in marks.numbers):
                yield replace(look, text=text[at : marks.start].rstrip(" "))
                cited = sorted(self._numbers[n] for n in marks.numbers)
                yield from (Span(f"[{n}]", cites=n) for n in cited)
                at = marks.end
        if text[at:]:
            yield replace(look, text=text[at:])


def _look_inside(node: Node, look: Span) -> Span:
    address = str(node.attrs.get("href", ""))
    return replace(
        look,
        bold=look.bold or node.type == "strong",
        italic=look.italic or node.type == "em",
        struck=look.struck or node.type == "s",
        link=address if address.lower().startswith(_LINKS) else look.link,
    )


def _fenced(node: Node) -> Parsed:
    text = clean(node.content).rstrip("\n")
    if node.info.strip().lower() == "chart":
        return ChartText(text)
    return Paragraph((Span(text.expandtabs(4)),), "code")


def _images(parent: Node) -> Iterator[ImageAt]:
    for node in parent.walk():
        if node.type == "image":
            yield ImageAt(unquote(str(node.attrs["src"])), clean(node.content))
