"""Writes a document in a format, and opens the result again before anyone gets it."""

from dataclasses import dataclass

from stepwell.artifacts.document import Chart, Document, Picture, Table
from stepwell.artifacts.formats import Format, Found
from stepwell.errors import Invalid, StepwellError
from stepwell.services.telemetry import log


@dataclass(frozen=True)
class Made:
    content: bytes
    preview: str


def make(document: Document, format: Format, template: bytes | None = None) -> Made:
    tables = (block for block in document.blocks if isinstance(block, Table))
    if format.name != "xlsx" and any(c.formula for t in tables for row in t.rows for c in row):
        raise Invalid("Only a .xlsx can hold formulas. Give their values.")
    writer = format.writer
    try:
        content = writer.write(document, template)
        found = writer.reopen(content)
    except StepwellError:
        raise
    except Exception as error:
        # The libraries meet a damaged template with errors of every kind.
        log.exception("An artifact couldn't be written", format=format.name)
        advice = "The template may be damaged: try without it." if template else "Simplify it."
        raise Invalid(f"The file couldn't be made ({type(error).__name__}). {advice}") from error
    if missing := _missing(document, found):
        raise Invalid(f"The file was opened again and lacks {missing}, so it wasn't saved.")
    return Made(content, writer.preview(document))


def _missing(document: Document, found: Found) -> str | None:
    for kind, count in ((Chart, found.charts), (Picture, found.pictures)):
        if count < sum(isinstance(block, kind) for block in document.blocks):
            return f"a {kind.__name__.lower()}"
    pieces = [_squeezed(text) for text in found.texts]
    known, whole = set(pieces), "".join(pieces)
    for line in document.lines():
        for span in line:
            if (text := _squeezed(span.text)) not in known and text not in whole:
                return f"the text {span.text[:60]!r}"
    return None


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())
