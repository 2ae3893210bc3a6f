"""Blocks as HTML, for pages and for the previews of the other formats."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files

from stepwell.artifacts.document import (
    Block,
    Break,
    Cell,
    Chart,
    Document,
    Heading,
    Line,
    Paragraph,
    Picture,
    Span,
    Table,
)
from stepwell.artifacts.writers.svg_chart import svg

POLICY = (
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'\">"
)
_LISTS = {"bullet": "ul", "step": "ol"}


def page(document: Document, body: str, kind: str) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    language = ' lang="zh-CN"' if document.chinese else ""
    return (
        f'<!doctype html>\n<html{language}><head><meta charset="utf-8">{POLICY}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(document.title)}</title>\n<style>\n{style}</style></head>\n"
        f'<body class="{kind}">\n{body}\n</body></html>\n'
    )


def masthead(document: Document) -> str:
    subtitle = f"<p>{escape(document.subtitle)}</p>" if document.subtitle else ""
    return f"<header><h1>{escape(document.title)}</h1>{subtitle}</header>" if document.title else ""


def flow(blocks: Iterable[Block]) -> str:
    return "\n".join(_flow(blocks))


def _flow(blocks: Iterable[Block]) -> Iterator[str]:
    lists: list[str] = []
    for block in blocks:
        item = _LISTS.get(block.role) if isinstance(block, Paragraph) else None
        depth = block.depth if isinstance(block, Paragraph) else 0
        while len(lists) > depth + bool(item) or (item and lists[depth:] not in ([], [item])):
            yield f"</li></{lists.pop()}>"
        if not (item and isinstance(block, Paragraph)):
            yield _block(block)
            continue
        if len(lists) > depth:
            yield "</li>"
        while len(lists) <= depth:
            lists.append(item)
            yield f"<{item}>"
        number = f' value="{block.number}"' if item == "ol" else ""
        yield f"<li{number}>{inline(block.line)}"
    yield from (f"</li></{tag}>" for tag in reversed(lists))


def _block(block: Block) -> str:
    match block:
        case Heading(level, line):
            return f"<h{min(level + 1, 6)}>{inline(line)}</h{min(level + 1, 6)}>"
        case Paragraph(line, "source", number=number):
            return f'<p class="source" id="source-{number}">{inline(line)}</p>'
        case Paragraph(line, role):
            tag = {"code": "pre", "quote": "blockquote", "note": "aside"}.get(role, "p")
            return f"<{tag}>{inline(line)}</{tag}>"
        case Table():
            return f'<div class="scroll">{table(block)}</div>'
        case Chart():
            return f'<figure class="chart">{svg(block)}</figure>'
        case Picture():
            caption = f"<figcaption>{escape(block.caption)}</figcaption>" if block.caption else ""
            return f"<figure>{image(block)}{caption}</figure>"
        case Break():
            return "<hr>"


def inline(line: Line) -> str:
    return "".join(map(_span, line))


def _span(span: Span) -> str:
    text = escape(span.text).replace("\n", "<br>")
    if span.cites:
        return f'<sup><a href="#source-{span.cites}">{text}</a></sup>'
    tags = {"strong": span.bold, "em": span.italic, "s": span.struck, "code": span.code}
    for tag in (tag for tag, applies in tags.items() if applies):
        text = f"<{tag}>{text}</{tag}>"
    return f'<a href="{escape(span.link)}" rel="noreferrer">{text}</a>' if span.link else text


def table(table: Table, shares: Sequence[float] = ()) -> str:
    classes = [' class="number"' if numeric else "" for numeric in table.numeric]

    def row(cells: Sequence[Cell], tag: str) -> str:
        pairs = zip(cells, classes, strict=True)
        return f"<tr>{''.join(f'<{tag}{c}>{inline(cell.line)}</{tag}>' for cell, c in pairs)}</tr>"

    columns = "".join(f'<col style="width:{share:.1%}">' for share in shares)
    body = "\n".join(row(cells, "td") for cells in table.rows)
    return f"<table>{columns}<thead>{row(table.header, 'th')}</thead><tbody>{body}</tbody></table>"


def image(picture: Picture) -> str:
    data = base64.b64encode(picture.content).decode()
    return f'<img src="data:{picture.media_type};base64,{data}" alt="{escape(picture.caption)}">'
