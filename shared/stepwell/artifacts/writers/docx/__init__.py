"""Word documents."""

import io

import docx
from docx.oxml.ns import qn

from stepwell.artifacts.document import Document
from stepwell.artifacts.formats import Found
from stepwell.artifacts.writers.docx.body import Body
from stepwell.artifacts.writers.docx.paper import own_paper, users_paper
from stepwell.artifacts.writers.html import preview
from stepwell.artifacts.writers.office import describe

__all__ = ["preview", "reopen", "write"]


def write(document: Document, template: bytes | None) -> bytes:
    paper = users_paper(template, document) if template else own_paper()
    body = Body(paper.file)
    if not paper.has_title:
        body.add_title(document)
    for block in document.blocks:
        body.add(block)
    paper.close()
    describe(paper.file.core_properties, paper.file.part.package.rels, document)
    saved = io.BytesIO()
    paper.file.save(saved)
    return saved.getvalue()


def reopen(content: bytes) -> Found:
    body = docx.Document(io.BytesIO(content)).element.body
    texts = [node.text or "" for node in body.iter(qn("w:t"))]
    return Found(texts, len(body.xpath(".//c:chart")), len(body.xpath(".//pic:pic")))
