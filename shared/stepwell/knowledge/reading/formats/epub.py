"""E-books: their chapters, in reading order."""

from collections.abc import Iterator

from stepwell.knowledge.reading.formats import html
from stepwell.knowledge.reading.package import Package, beside
from stepwell.knowledge.reading.types import Block, Source, Unreadable

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source) -> Iterator[Block]:
    package = Package(source.data)
    index = package.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    book = package.xml(index)
    paths = {
        item.get("id"): beside(index, item.get("href", ""))
        for item in book.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    order = dict.fromkeys(entry.get("idref") for entry in book.iter("{*}itemref"))
    chapters = list(dict.fromkeys(paths[key] for key in order if key in paths))
    if not _encrypted(package).isdisjoint(chapters):
        raise Unreadable("The e-book is encrypted with DRM. Add a copy without it.")
    yield Block(kind="title", text=book.findtext(".//{*}title") or "")
    for chapter in chapters:
        if (page := html.parse(package.read(chapter))) is not None:
            yield from html.content(page)


def _encrypted(package: Package) -> set[str]:
    """Books without DRM list their fonts here too."""
    if _ENCRYPTION not in package.names:
        return set()
    references = package.xml(_ENCRYPTION).iter("{*}CipherReference")
    return {beside("", reference.get("URI", "")) for reference in references}
