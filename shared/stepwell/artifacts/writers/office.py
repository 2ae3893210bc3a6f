"""What the Office formats share: themes, templates and the blanks in them."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from datetime import UTC, datetime
from typing import Any, Protocol

from lxml import etree

from stepwell.artifacts.document import Document
from stepwell.artifacts.writers import look
from stepwell.errors import Invalid
from stepwell.knowledge.reading.package import Package

CONTENT = "{{content}}"
"""Where a template wants the document."""

_DRAWING = {"a": "http://schemas.openxmlformats.org/drawingml/2006/main"}
_TYPES = "[Content_Types].xml"
_BLANK = re.compile(r"\{\{(?:title|subtitle|date)\}\}")


class Properties(Protocol):
    title: str
    author: str
    comments: str
    last_modified_by: str
    created: datetime
    modified: datetime


Relations = MutableMapping[str, Any]


def describe(properties: Properties, relations: Relations, document: Document) -> None:
    """Replaces what the library or the template said about itself, and drops its thumbnail."""
    for name in [name for name, each in relations.items() if each.reltype.endswith("/thumbnail")]:
        relations.pop(name)
    properties.title = document.title
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)


def filled(text: str, document: Document, escape: Callable[[str], str] = str) -> str:
    values = blanks(document)
    return _BLANK.sub(lambda found: escape(values[found[0]]), text)


def blanks(document: Document) -> Mapping[str, str]:
    today = datetime.now(UTC).date().isoformat()
    return {"{{title}}": document.title, "{{subtitle}}": document.subtitle, "{{date}}": today}


def fill_runs(texts: Iterable[etree._Element], document: Document) -> None:
    """Fills the blanks of one paragraph, though Word may have cut a blank into several runs."""
    nodes = list(texts)
    whole = "".join(node.text or "" for node in nodes)
    if not _BLANK.search(whole):
        return
    letters = list(whole)
    for found in _BLANK.finditer(whole):
        letters[found.start() : found.end()] = [
            blanks(document)[found[0]],
            *[""] * len(found[0][1:]),
        ]
    at = 0
    for node in nodes:
        length = len(node.text or "")
        node.text, at = "".join(letters[at : at + length]), at + length


def opened(template: bytes, kind: str) -> io.BytesIO:
    """A template as an ordinary file of its kind, since the libraries open no .dotx or .potx."""
    try:
        package = Package(template)
        types = package.read(_TYPES)
    except (zipfile.BadZipFile, KeyError):
        raise Invalid("The template isn't an Office file, or it has a password.") from None
    if b"macroEnabled" in types:
        raise Invalid("The template has macros. Save it without them.")
    types = types.replace(b".template.main+xml", f".{kind}.main+xml".encode())
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name in package.names:
            archive.writestr(name, types if name == _TYPES else package.read(name))
    return copy


def themed(theme: bytes) -> bytes:
    """An Office theme with our colours and fonts. All else refers to the theme, so it follows."""
    root = etree.fromstring(theme)
    colours = {"dk1": look.INK, "dk2": look.DARK, "lt2": look.PALE, "hlink": look.ACCENTS[0]}
    colours |= {f"accent{n}": colour for n, colour in enumerate(look.ACCENTS, 1)}
    for name, colour in colours.items():
        for slot in root.iterfind(f".//a:clrScheme/a:{name}", _DRAWING):
            slot.clear()
            etree.SubElement(slot, f"{{{_DRAWING['a']}}}srgbClr", val=colour)
    fonts = {"a:latin": look.FONT, "a:font[@script='Hans']": look.CHINESE_FONT}
    for path, typeface in fonts.items():
        for font in root.iterfind(f".//a:fontScheme//{path}", _DRAWING):
            font.set("typeface", typeface)
    for shadows in root.iterfind(".//a:effectLst", _DRAWING):
        shadows.clear()
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
