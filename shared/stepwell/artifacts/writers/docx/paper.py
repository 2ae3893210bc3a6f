"""The file that a report is written into: ours, or the user's template."""

from dataclasses import dataclass, field
from importlib.resources import files

import docx
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.part import XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm
from lxml.etree import _Element as Element

from stepwell.artifacts.document import Document
from stepwell.artifacts.writers.office import CONTENT, fill_runs, opened, themed

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass(frozen=True)
class Paper:
    file: WordFile
    has_title: bool = False
    """Whether the template has its own place for the title."""
    after: list[Element] = field(default_factory=list)
    """What follows the text in the template."""

    def close(self) -> None:
        body = self.file.element.body
        for element in self.after:
            body.insert_element_before(element, "w:sectPr")


def own_paper() -> Paper:
    file = docx.Document()
    theme = file.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme._blob = themed(theme.blob)
    styles = file.styles.element
    for style in styles.findall(qn("w:style")):
        styles.remove(style)
    _add_missing_styles(file)
    for spacing in styles.xpath("w:docDefaults//w:spacing"):
        spacing.set(qn("w:after"), "140")
    # Without these Word opens the file in compatibility mode, and sets Chinese in a Japanese font.
    for mode in file.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    for language in (
        *styles.xpath("w:docDefaults//w:lang"),
        *file.settings.element.xpath("w:themeFontLang"),
    ):
        language.set(qn("w:eastAsia"), "zh-CN")

    section = file.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(24)
    section.top_margin = section.bottom_margin = Mm(24)
    footer = section.footer.paragraphs[0]
    footer.style, footer.alignment = file.styles["Small Print"], WD_ALIGN_PARAGRAPH.RIGHT
    number = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
    footer._p.append(parse_xml(number))
    return Paper(file)


def users_paper(template: bytes, document: Document) -> Paper:
    """The text takes the place of `{{content}}`. With no such line, it replaces the whole body."""
    file = docx.Document(opened(template, "document"))
    _add_missing_styles(file)
    body = file.element.body
    blocks = [element for element in body if element.tag != qn("w:sectPr")]
    places = [at for at, e in enumerate(blocks) if e.tag == qn("w:p") and CONTENT in _text(e)]
    kept, after = (blocks[: places[0]], blocks[places[0] + 1 :]) if places else ([], [])
    has_title = any("{{title}}" in _text(element) for element in kept)
    for part in file.part.package.iter_parts():
        for paragraph in part.element.iter(qn("w:p")) if isinstance(part, XmlPart) else ():
            texts = list(paragraph.iter(qn("w:t")))
            fill_runs(texts, document)
            for text in texts:
                text.set(_SPACE, "preserve")
    for element in blocks[len(kept) :]:
        body.remove(element)
    if not places:
        _forget_unused(file)
    return Paper(file, has_title, after)


def _forget_unused(file: WordFile) -> None:
    """An old report used as a template must not pass on its pictures, charts or notes."""
    gone = ("image", "chart", "oleObject", "package", "hyperlink", "comments")
    for name, relation in list(file.part.rels.items()):
        kind = relation.reltype.rpartition("/")[2]
        if kind in gone and f'"{name}"' not in file.element.xml:
            del file.part.rels[name]
        elif kind in ("footnotes", "endnotes"):
            notes = parse_xml(relation.target_part.blob)
            notes[:] = [separator for separator in notes if separator.get(qn("w:type"))]
            relation.target_part._blob = serialize_part_xml(notes)


def _add_missing_styles(file: WordFile) -> None:
    """By name, because Word in other languages gives its styles other ids."""
    theirs = file.styles.element
    names = {name.lower() for name in theirs.xpath("w:style/w:name/@w:val")}
    for style in list(parse_xml(files(__package__).joinpath("styles.xml").read_bytes())):
        if style[0].get(qn("w:val"), "").lower() not in names:
            theirs.append(style)


def _text(element: Element) -> str:
    return "".join(node.text or "" for node in element.iter(qn("w:t")))
