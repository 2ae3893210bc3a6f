"""Word documents, with automatic numbers written out and tracked changes accepted.

The libraries that read this format leave both to Word, so its XML is walked here.
"""

import re
from collections.abc import Iterator

from stepwell.errors import TooLarge
from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.formats.docx.body import Body
from stepwell.knowledge.reading.package import Package
from stepwell.knowledge.reading.pictures import embedded_scans
from stepwell.knowledge.reading.types import Block, Scan, Source

_CAPTION_LENGTH = 100
"""With no more text than this, a document with pictures is taken for scans pasted into Word."""


def read(source: Source) -> Iterator[Block | Scan]:
    package = Package(source.data)
    path = min(name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name))
    body = Body(package, path)
    blocks = list(body.blocks())
    yield from blocks
    if sum(len(block.text) for block in blocks) > _CAPTION_LENGTH or any(b.rows for b in blocks):
        return
    pictures = body.pictures()
    if len(pictures) > limits.PICTURES_IN_A_DOCUMENT:
        raise TooLarge(
            f"The document is more than {limits.PICTURES_IN_A_DOCUMENT} pictures with no text. "
            "Save it as PDF and add that."
        )
    for picture in pictures:
        yield from embedded_scans(package.read(picture))
