"""PDF. PDFium says what is drawn where; the structure is worked out from that.

A page's `ink` becomes blocks in `page`: `ruled` tables first, then `columns`, and in each column
`aligned` tables and `paragraphs`. With all pages read, `assemble` does what needs them together.
"""

import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from stepwell.knowledge.reading import pictures
from stepwell.knowledge.reading.formats.pdf import seams
from stepwell.knowledge.reading.formats.pdf.headings import with_headings
from stepwell.knowledge.reading.formats.pdf.ink import Ink, read_ink
from stepwell.knowledge.reading.formats.pdf.long_tables import with_whole_tables
from stepwell.knowledge.reading.formats.pdf.margins import without_running_text
from stepwell.knowledge.reading.formats.pdf.page import page_blocks
from stepwell.knowledge.reading.types import Block, Scan, Source, Unreadable

_PDFIUM = threading.Lock()  # It may not be entered by two threads, even for two documents.
_UNMAPPED = re.compile(r"[\ufffd\ue000-\uf8ff]")
_STAMP_LENGTH = 200
_SHAPES_IN_OUTLINED_TEXT = 500
_FINEST_SCALE = 300 / 72


def count_pages(data: bytes) -> int:
    with _opened(data) as document:
        return len(document)


def read(source: Source) -> list[Block | Scan]:
    with _opened(source.data) as document:
        numbers = source.part.pages(len(document))
        return [found for number in numbers for found in _read_page(document, number)]


def assemble(blocks: list[Block]) -> list[Block]:
    blocks = with_headings(without_running_text(blocks))
    blocks = seams.with_whole_paragraphs(blocks)
    return seams.with_whole_words(list(with_whole_tables(blocks)))


@contextmanager
def _opened(data: bytes) -> Iterator[PdfDocument]:
    with _PDFIUM:
        try:
            document = PdfDocument(data)
        except PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable(
                    "The PDF is encrypted with a password. Save a copy without one and add that."
                ) from error
            raise
        with document:
            yield document


def _read_page(document: PdfDocument, number: int) -> Iterator[Block | Scan]:
    page = document[number - 1]
    # What was typed into a form lies over the page, and is part of it only once flattened.
    if document.get_formtype() and raw.FPDFPage_Flatten(page, 0) == raw.FLATTEN_SUCCESS:
        page.close()
        page = document[number - 1]
    ink = read_ink(page)
    text = "".join(word.text for word in ink.words + ink.sideways)
    is_garbled = len(_UNMAPPED.findall(text)) > len(text) * 0.3
    if not is_garbled:
        yield from page_blocks(ink, number)
    if is_garbled or _is_scanned(ink, len(text)):
        yield from _scans(page, number, beside_text=bool(text) and not is_garbled)
    page.close()


def _is_scanned(ink: Ink, characters: int) -> bool:
    """A scan may still have a little real text: a stamp, or a page number that was added."""
    covered = ink.picture_area / max(1, ink.page.width * ink.page.height)
    if not characters:
        return covered > 0.02 or ink.shapes > _SHAPES_IN_OUTLINED_TEXT
    return covered > 0.4 and characters < _STAMP_LENGTH


def _scans(page: PdfPage, number: int, *, beside_text: bool) -> Iterator[Scan]:
    width, height = page.get_size()
    bitmap = page.render(scale=min(_FINEST_SCALE, math.sqrt(pictures.PIXELS / (width * height))))
    yield from pictures.scans(bitmap.to_pil(), number, beside_text=beside_text)
    bitmap.close()
