"""A paragraph's properties, which it has itself or inherits from its style."""

import re
from collections.abc import Iterator

from stepwell.knowledge.reading.package import Element

_BODY_LEVEL = 9


def attribute(element: Element | None, name: str = "val") -> str | None:
    """By local name, since Word's strict and transitional forms differ in their namespaces."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.endswith("}" + name)), None)


def setting(element: Element | None, *path: str) -> str | None:
    if element is None:
        return None
    return attribute(element.find("/".join(f"{{*}}{step}" for step in path)))


class Styles:
    def __init__(self, part: Element | None) -> None:
        styles = () if part is None else part.iterfind("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}

    def property(self, paragraph: Element, *path: str) -> str | None:
        holders = (paragraph, *self.of(paragraph))
        return next(filter(None, (setting(each, "pPr", *path) for each in holders)), None)

    def heading_level(self, paragraph: Element) -> int | None:
        if outline := self.property(paragraph, "outlineLvl"):
            return int(outline) + 1 if int(outline) < _BODY_LEVEL else None
        for style in self.of(paragraph):
            if found := re.fullmatch(r"title|heading (\d)", (setting(style, "name") or "").lower()):
                return int(found[1] or 1)
        return None

    def of(self, paragraph: Element) -> Iterator[Element]:
        """Its style, then the one that is based on, and so on."""
        key = setting(paragraph, "pPr", "pStyle")
        seen = set()
        while key and key not in seen and (style := self._by_id.get(key)) is not None:
            yield style
            seen.add(key)
            key = setting(style, "basedOn")
