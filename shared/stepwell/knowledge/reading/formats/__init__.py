"""The formats that can be read. To add one, write its module and give it a line in `FORMATS`.

A format's module has `read(source)`, which yields blocks and scans. One whose pages can be read
apart adds `count_pages(data)`, and `assemble(blocks)` for what needs all pages together.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.signs import (
    Sign,
    Specimen,
    begins,
    delimited,
    holds,
    markup,
    text,
    why_not,
)
from stepwell.knowledge.reading.types import Block, Scan, Source, Unreadable


@dataclass(frozen=True)
class Format:
    name: str
    """Also the name of its module, which is imported when first needed."""
    label: str
    sign: Sign

    def read(self, source: Source) -> Iterable[Block | Scan]:
        found: Iterable[Block | Scan] = self._module().read(source)
        return found

    def count_pages(self, data: bytes) -> int | None:
        count = getattr(self._module(), "count_pages", None)
        return count(data) if count else None

    def assemble(self, blocks: list[Block]) -> list[Block]:
        assemble = getattr(self._module(), "assemble", None)
        return assemble(blocks) if assemble else blocks

    def _module(self) -> ModuleType:
        return import_module(f"{__name__}.{self.name}")


_PDF = rb"(?:\xef\xbb\xbf)?\s*%PDF-\d|.{1,1024}?%PDF-\d\.\d\s+%[^\n]{0,2}[\x80-\xff]{4}"
_IMAGES = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}|....ftypavif"
_CODE = """
    bash bat c cc cfg clj cmake conf cpp cs css cxx dart dockerfile erl ex exs go gradle graphql
    groovy h hpp hs ini java jl js jsx kt kts lua m makefile mjs ml php pl properties proto ps1 py
    r rb rs scala scss sh sql svelte swift tex tf toml ts tsx vb vue xml yaml yml zig zsh
"""

# The first that fits is taken. A name only tells apart kinds of text, which look alike inside.
FORMATS = (
    Format("pdf", "PDF", begins(_PDF)),
    Format("docx", "Word document", holds(r"word/document\d*\.xml")),
    Format("pptx", "presentation", holds(r"ppt/presentation\.xml")),
    Format("xlsx", "workbook", holds(r"xl/workbook\.xml")),
    Format("epub", "e-book", holds(r"META-INF/container\.xml")),
    Format("image", "image", begins(_IMAGES)),
    Format("markdown", "Markdown file", text("md markdown mdx mdown qmd rmd")),
    Format("code", "source file", text(_CODE)),
    Format("html", "web page", markup("html htm xhtml")),
    Format("notebook", "notebook", text("ipynb")),
    Format("json", "JSON file", text("json jsonl ndjson geojson")),
    Format("csv", "table", delimited("csv tsv tab psv xls")),
    Format("text", "text file", text()),
)


def recognise(data: bytes, name: str) -> Format:
    limits.check_file_size(len(data))
    specimen = Specimen(data, name)
    for format in FORMATS:
        if format.sign(specimen):
            return format
    raise Unreadable(why_not(specimen))


def named(name: str) -> Format:
    return next(format for format in FORMATS if format.name == name)
