"""Office files and EPUBs: zips of XML parts."""

import io
import posixpath
import zipfile
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from stepwell.errors import TooLarge
from stepwell.knowledge.reading import limits

Element = etree._Element

_MARKUP = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf")


class Relation(NamedTuple):
    kind: str
    path: str


class Package:
    """Opening one checks its sizes, so open it before any other library gets the bytes."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        parts = self._zip.infolist()
        self.names = {part.filename for part in parts}
        markup = sum(part.file_size for part in parts if part.filename.lower().endswith(_MARKUP))
        if (
            len(parts) > limits.PACKAGE_MEMBERS
            or markup > limits.PACKAGE_MARKUP_BYTES
            or any(part.file_size > limits.PACKAGE_MARKUP_BYTES for part in parts)
            or sum(part.file_size for part in parts) > limits.PACKAGE_UNPACKED_BYTES
        ):
            raise TooLarge(
                f"The file unpacks past the limit: {limits.PACKAGE_MARKUP_BYTES // limits.MB} MB "
                f"of text, {limits.PACKAGE_UNPACKED_BYTES // limits.MB:,} MB in all, "
                f"or {limits.PACKAGE_MEMBERS:,} parts. Split it."
            )

    def read(self, path: str) -> bytes:
        with self._zip.open(path) as part:
            return part.read(self._zip.getinfo(path).file_size + 1)

    def xml(self, path: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(path), parser)

    def relations(self, path: str) -> dict[str, Relation]:
        """The other parts that an Office part refers to, by id."""
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {
            each.get("Id", ""): Relation(
                each.get("Type", "").rpartition("/")[2], beside(path, each.get("Target", ""))
            )
            for each in (self.xml(listing) if listing in self.names else ())
        }
        return {key: relation for key, relation in found.items() if relation.path in self.names}


def beside(path: str, link: str) -> str:
    """The part that a link in the part at `path` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link))).lstrip("/")


def references(element: Element) -> list[str]:
    """The ids of the relations that an element's attributes name."""
    return [value for name, value in element.items() if "relationships}" in name]


def linked(root: Element, relations: dict[str, Relation], *kinds: str) -> list[str]:
    """The parts of these kinds that an element, or any inside it, refers to."""
    keys = (key for element in root.iter() for key in references(element) if key in relations)
    return list(dict.fromkeys(relations[key].path for key in keys if relations[key].kind in kinds))


def tag(element: Element) -> str:
    """Its name without the namespace, in which strict and transitional Office files differ."""
    return str(element.tag).rpartition("}")[2]
