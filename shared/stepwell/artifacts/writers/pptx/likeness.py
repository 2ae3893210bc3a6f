"""A deck's slides as HTML, drawn from the same plan."""

from html import escape

from stepwell.artifacts.document import Chart, Document, Picture
from stepwell.artifacts.writers import markup
from stepwell.artifacts.writers.pptx import master
from stepwell.artifacts.writers.pptx.plan import CAPTION, Box, Exhibit, Slide, lay_out
from stepwell.artifacts.writers.svg_chart import svg


def preview(document: Document) -> str:
    slides = lay_out(document.title, document.blocks, master.AREA.width, master.AREA.height)
    drawn = [_cover(document.title, document.subtitle), *map(_slide, slides)]
    return markup.page(document, f"<main>{''.join(drawn)}</main>", "deck")


def _cover(title: str, subtitle: str = "") -> str:
    heading = _placed(f"<h2>{escape(title)}</h2>", master.COVER_TITLE, 40)
    under = _placed(escape(subtitle), master.COVER_SUBTITLE, 20)
    return f'<section class="slide cover">{heading}{under}</section>'


def _slide(slide: Slide) -> str:
    notes = "".join(f"<aside>{escape(note)}</aside>" for note in slide.notes)
    if slide.is_divider:
        return _cover(slide.title) + notes
    title = f"<h2>{escape(slide.title)}</h2>"
    parts = [_placed(title, master.TITLE, 22 if slide.has_long_title else 28)]
    if text := slide.text:
        parts.append(_placed(markup.flow(text.paragraphs), _in_area(text.box), text.size))
    if slide.exhibit:
        parts.append(_exhibit(slide.exhibit))
    return f'<section class="slide">{"".join(parts)}</section>{notes}'


def _exhibit(exhibit: Exhibit) -> str:
    block, box = exhibit.block, _in_area(exhibit.box)
    if isinstance(block, Chart):
        return _placed(svg(block), box, exhibit.size)
    if isinstance(block, Picture):
        under = box._replace(top=box.top + box.height, height=CAPTION)
        caption = _placed(f"<center>{escape(block.caption)}</center>", under, exhibit.size)
        return _placed(markup.image(block), box, exhibit.size) + caption
    return _placed(markup.table(block, exhibit.shares), box, exhibit.size)


def _in_area(box: Box) -> Box:
    return box._replace(left=box.left + master.AREA.left, top=box.top + master.AREA.top)


def _placed(html: str, box: Box, size: float) -> str:
    """In hundredths of the slide's width, so that it all shrinks together."""
    lengths = {**box._asdict(), "font-size": size}
    style = ";".join(f"{name}:{100 * n / master.WIDTH:.2f}cqw" for name, n in lengths.items())
    return f'<div style="{style}">{html}</div>'
