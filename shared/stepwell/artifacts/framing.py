"""Readies a page for the preview's frame.

The frame's sandbox stops scripts and the policy stops loads. Neither stops a browser from looking
up or connecting to a host ahead of time, so whatever prompts that is taken out.
"""

from lxml import etree

from stepwell.artifacts.writers.markup import POLICY
from stepwell.knowledge.reading.formats.html import parse

_OUTWARD = (
    *("base", "link", "meta", "script", "iframe", "frame", "object", "embed"),
    # Parsers disagree on where these end, so a tag could hide in one.
    *("noscript", "noembed", "noframes", "plaintext", "xmp", "title"),
)


def for_frame(html: str) -> str:
    head = f'<!doctype html><meta charset="utf-8">{POLICY}'
    page = parse(html.encode())
    if page is None:
        return head
    etree.strip_elements(page, *_OUTWARD, with_tail=False)
    for element in page.iter(etree.Element):
        if element.tag == "style":
            element.text = (element.text or "").replace("<", r"\3c ")
        for name in ("href", "xlink:href", "action", "formaction", "ping"):
            address = element.get(name, "")
            if element.tag == "a" and address.startswith("#"):
                element.set("href", f"about:srcdoc{address}")  # Else it would leave for the app.
            elif address and not address.startswith(("#", "data:image/")):
                del element.attrib[name]
    return head + etree.tostring(page, method="html", encoding="unicode")
