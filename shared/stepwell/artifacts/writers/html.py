"""A web page in one file, with no script and nothing to load."""

from html import escape

from stepwell.artifacts.document import Document
from stepwell.artifacts.formats import Found
from stepwell.artifacts.writers.markup import flow, masthead, page
from stepwell.artifacts.writers.office import CONTENT, filled
from stepwell.errors import Invalid
from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.formats.html import parse


def write(document: Document, template: bytes | None) -> bytes:
    if template is None:
        return preview(document).encode()
    before, found, after = decode(template).partition(CONTENT)
    if not found:
        raise Invalid(f"The template needs {CONTENT} where the text should go.")
    before, after = (filled(part, document, escape) for part in (before, after))
    # The byte order mark overrules whatever encoding the template declares.
    return (before + flow(document.blocks) + after).encode("utf-8-sig")


def reopen(content: bytes) -> Found:
    root = parse(content)
    if root is None:
        return Found([], 0, 0)
    return Found(list(root.itertext()), len(root.findall(".//svg")), len(root.findall(".//img")))


def preview(document: Document) -> str:
    return page(document, f"<main>{masthead(document)}\n{flow(document.blocks)}</main>", "page")
