"""The file that a deck is written into: ours, or the user's template with its slides taken out."""

from collections.abc import Sequence
from dataclasses import dataclass

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.shapes.base import BaseShape
from pptx.slide import SlideLayout
from pptx.util import Pt

from stepwell.artifacts.document import Document
from stepwell.artifacts.writers.office import fill_runs, opened, themed
from stepwell.artifacts.writers.pptx.plan import Box
from stepwell.errors import Invalid

WIDTH, HEIGHT = 960, 540
TITLE = Box(56, 24, 848, 72)
AREA = Box(56, 120, 848, 378)
COVER_TITLE = Box(80, 120, 800, 170)
COVER_SUBTITLE = Box(80, 306, 800, 80)

TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
BODIES = (PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.SUBTITLE)

_ACCENT_BAR = (
    f'<p:sp {nsdecls("p", "a")}><p:nvSpPr><p:cNvPr id="90" name="Accent"/><p:cNvSpPr/>'
    f'<p:nvPr userDrawn="1"/></p:nvSpPr><p:spPr><a:xfrm><a:off x="{Pt(56)}" y="{Pt(99)}"/>'
    f'<a:ext cx="{Pt(48)}" cy="{Pt(3)}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
    '<a:solidFill><a:schemeClr val="accent2"/></a:solidFill></p:spPr></p:sp>'
)


@dataclass(frozen=True)
class Master:
    file: Presentation
    cover: SlideLayout
    divider: SlideLayout
    content: SlideLayout

    @property
    def area(self) -> Box:
        body = placeholders(self.content, BODIES)[0]
        return Box(body.left.pt, body.top.pt, body.width.pt, body.height.pt)


def own_master() -> Master:
    """python-pptx starts from a 4:3 deck of 2007. This makes three plain 16:9 layouts of it."""
    file = pptx.Presentation()
    file.slide_width, file.slide_height = Pt(WIDTH), Pt(HEIGHT)
    file.element.sldSz.attrib.pop("type", None)
    master = file.slide_master
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme.blob = themed(theme.blob)
    cover, content, divider, *others = file.slide_layouts
    for layout in others:
        file.slide_layouts.remove(layout)

    title, body, *footers = master.placeholders
    _set_up(title, TITLE, "b", size=28, colour="tx2", bold=True)
    _set_up(body, AREA, "t")
    for level, size in enumerate(master.element.xpath("//p:bodyStyle//a:defRPr")):
        size.set("sz", str(2000 - 200 * min(level, 2)))
    content.shapes.element.insert_element_before(parse_xml(_ACCENT_BAR), "p:extLst")
    for at, footer in enumerate(footers):
        place(footer, Box(56 + at * 285, 502, 285, 24))
    for layout, ground, ink in (
        (cover, MSO_THEME_COLOR.TEXT_2, "bg1"),
        (divider, MSO_THEME_COLOR.ACCENT_1, "bg1"),
    ):
        layout.background.fill.solid()
        layout.background.fill.fore_color.theme_color = ground
        _set_up(placeholders(layout, TITLES)[0], COVER_TITLE, "b", size=40, colour=ink, bold=True)
        _set_up(placeholders(layout, BODIES)[0], COVER_SUBTITLE, "t", size=20, colour="bg2")
    return Master(file, cover, divider, content)


def users_master(template: bytes, document: Document) -> Master:
    file = pptx.Presentation(opened(template, "presentation"))
    slides = file.element.get_or_add_sldIdLst()
    for slide in list(slides):
        slides.remove(slide)
        file.part.drop_rel(slide.rId)
    # Sections and custom shows name slides, and PowerPoint calls a file damaged if those are gone.
    for named in file.element.xpath("p:custShowLst | p:extLst/p:ext[*[local-name()='sectionLst']]"):
        named.getparent().remove(named)

    layouts = [layout for layout in file.slide_layouts if placeholders(layout, TITLES)]
    for holder in (file.slide_master, *layouts):
        for paragraph in holder.element.iter(qn("a:p")):
            fill_runs(paragraph.iter(qn("a:t")), document)
    by_type = {layout.element.get("type"): layout for layout in reversed(layouts)}
    plain = [each for each in layouts if len(placeholders(each, BODIES)) == 1]
    if not plain:
        raise Invalid("The template needs a layout with a title and one box for content.")
    roomiest = max(plain, key=lambda layout: placeholders(layout, BODIES)[0].height or 0)
    cover = by_type.get("title", layouts[0])
    return Master(file, cover, by_type.get("secHead", cover), by_type.get("obj", roomiest))


def placeholders(layout: SlideLayout, kinds: Sequence[PP_PLACEHOLDER]) -> list[BaseShape]:
    return [shape for shape in layout.placeholders if shape.placeholder_format.type in kinds]


def place(shape: BaseShape, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def _set_up(
    shape: BaseShape, box: Box, anchor: str, size: int = 0, colour: str = "", *, bold: bool = False
) -> None:
    place(shape, box)
    body = shape.element.find(qn("p:txBody"))
    body.bodyPr.attrib.update({"anchor": anchor, "lIns": "0", "rIns": "0", "tIns": "0"})
    if size:
        style = (
            f'<a:lstStyle {nsdecls("a")}><a:lvl1pPr marL="0" indent="0" algn="l"><a:buNone/>'
            f'<a:defRPr sz="{size * 100}" b="{bold:d}" cap="none">'
            f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'
            "</a:defRPr></a:lvl1pPr></a:lstStyle>"
        )
        body.replace(body.find(qn("a:lstStyle")), parse_xml(style))
