"""PDF."""

import threading
from collections.abc import Iterator

import pypdfium2

from stepwell.knowledge.reading.types import Block, Source

_PDFIUM = threading.Lock()


def count_pages(data: bytes) -> int:
    with _PDFIUM, pypdfium2.PdfDocument(data) as document:
        return len(document)


def read(source: Source) -> Iterator[Block]:
    with _PDFIUM, pypdfium2.PdfDocument(source.data) as document:
        for number in range(source.part.first, (source.part.last or len(document)) + 1):
            yield Block(text=document[number - 1].get_textpage().get_text_bounded(), page=number)
