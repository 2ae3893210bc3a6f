"""Word's own bullets and numbers, so that a list renumbers when someone edits it."""

from docx.document import Document as WordFile
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.parts.numbering import NumberingPart

from stepwell.artifacts.document import Paragraph

DEEPEST = 8
INDENT = 360
"""In twentieths of a point."""


class Lists:
    def __init__(self, file: WordFile) -> None:
        if all(each.reltype != RELATIONSHIP_TYPE.NUMBERING for each in file.part.rels.values()):
            empty = parse_xml(f"<w:numbering {nsdecls('w')}/>")
            name = PackURI("/word/numbering.xml")
            part = NumberingPart(name, CONTENT_TYPE.WML_NUMBERING, empty, file.part.package)
            file.part.relate_to(part, RELATIONSHIP_TYPE.NUMBERING)
        self._numbering = file.part.numbering_part.element
        self._bullets: int = self._numbering.add_num(self._define("bullet")).numId
        self._steps = self._define("decimal")
        self._open: dict[int, tuple[int, int]] = {}
        """By depth, the list that is being counted and its last number."""

    def id_for(self, item: Paragraph) -> int:
        if item.role == "bullet":
            return self._bullets
        list_id, last = self._open.get(item.depth, (0, 0))
        if not list_id or item.number != last + 1:
            started = self._numbering.add_num(self._steps)
            started.add_lvlOverride(min(item.depth, DEEPEST)).add_startOverride(item.number)
            list_id = started.numId
        self._open[item.depth] = list_id, item.number
        return list_id

    def _define(self, kind: str) -> int:
        taken = self._numbering.xpath("w:abstractNum/@w:abstractNumId")
        new_id = max(map(int, taken), default=0) + 1
        levels = "".join(
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
            f'<w:lvlText w:val="{"•–"[depth % 2] if kind == "bullet" else f"%{depth + 1}."}"/>'
            f'<w:pPr><w:ind w:left="{INDENT * (depth + 1)}" w:hanging="{INDENT}"/></w:pPr></w:lvl>'
            for depth in range(DEEPEST + 1)
        )
        xml = f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{new_id}">{levels}</w:abstractNum>'
        self._numbering.insert_element_before(parse_xml(xml), "w:num", "w:numIdMacAtCleanup")
        return new_id
