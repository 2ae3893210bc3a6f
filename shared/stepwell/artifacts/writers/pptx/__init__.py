"""PowerPoint decks."""

import io

import pptx

from stepwell.artifacts.document import Document
from stepwell.artifacts.formats import Found
from stepwell.artifacts.writers.office import describe
from stepwell.artifacts.writers.pptx.deck import Deck
from stepwell.artifacts.writers.pptx.likeness import preview
from stepwell.artifacts.writers.pptx.master import own_master, users_master

__all__ = ["preview", "reopen", "write"]


def write(document: Document, template: bytes | None) -> bytes:
    master = users_master(template, document) if template else own_master()
    Deck(master, document).draw()
    describe(master.file.core_properties, master.file.part.package._rels, document)
    saved = io.BytesIO()
    master.file.save(saved)
    return saved.getvalue()


def reopen(content: bytes) -> Found:
    slides = list(pptx.Presentation(io.BytesIO(content)).slides)
    pages = [*slides, *(slide.notes_slide for slide in slides if slide.has_notes_slide)]

    def everywhere(path: str) -> list[str]:
        return [found for page in pages for found in page.element.xpath(path)]

    # Titles go apart, so that a paragraph that runs over two slides reads as one.
    in_title = "ancestor::p:sp//p:ph[@type='title']"
    texts = everywhere(f"//a:r[not({in_title})]/a:t/text()") + everywhere("//a:t/text()")
    return Found(texts, len(everywhere("//c:chart/@r:id")), len(everywhere("//p:pic//@r:embed")))
