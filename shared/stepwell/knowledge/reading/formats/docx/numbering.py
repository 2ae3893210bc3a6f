"""Automatic numbers, such as "4.2(b)". Word stores only the rules, so we count as it does."""

import re
from collections import defaultdict
from typing import NamedTuple

from stepwell.knowledge.reading.formats.docx.numerals import spelled
from stepwell.knowledge.reading.formats.docx.styles import Styles, attribute, setting
from stepwell.knowledge.reading.package import Element

BULLET = "-"


class Label(NamedTuple):
    text: str
    depth: int


class _List(NamedTuple):
    definition: str | None
    """Lists with one definition share their count, unless one of them restarts it."""
    levels: dict[int, Element]
    restarts: dict[int, int]


class Numbering:
    def __init__(self, part: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = {} if part is None else _lists(part)
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def count(self, paragraph: Element) -> Label | None:
        """The paragraph's label. Call it once for each paragraph, in order."""
        found = self._lists.get(self._styles.property(paragraph, "numPr", "numId"))
        if found is None:
            return None
        depth = self._depth(paragraph, found)
        if (level := found.levels.get(depth)) is None:
            return None
        counts = self._advance(found, depth)
        if setting(level, "numFmt") == "bullet":
            return Label(BULLET, depth)

        def number(mark: re.Match[str]) -> str:
            at = int(mark[1]) - 1
            style = setting(found.levels.get(at), "numFmt") or "decimal"
            is_legal = level.find("{*}isLgl") is not None and style != "decimalZero"
            return spelled(counts.get(at, 1), "decimal" if is_legal else style)

        return Label(re.sub(r"%(\d)", number, setting(level, "lvlText") or ""), depth)

    def _depth(self, paragraph: Element, found: _List) -> int:
        if own := setting(paragraph, "pPr", "numPr", "ilvl"):
            return int(own)
        for style in self._styles.of(paragraph):
            for depth, level in found.levels.items():
                if setting(level, "pStyle") == attribute(style, "styleId"):
                    return depth
        return int(self._styles.property(paragraph, "numPr", "ilvl") or 0)

    def _advance(self, found: _List, depth: int) -> dict[int, int]:
        counts = self._counts[found.definition]
        for at in range(depth + 1):
            first = int(setting(found.levels.get(at), "start") or 0)
            if at < depth and at in counts:
                continue
            counts[at] = found.restarts.pop(at, counts.get(at, first - 1) + 1)
        for deeper in [at for at in counts if at > depth]:
            if depth < int(setting(found.levels.get(deeper), "lvlRestart") or deeper):
                del counts[deeper]
        return counts


def _lists(part: Element) -> dict[str | None, _List]:
    definitions = {attribute(d, "abstractNumId"): d for d in part.iterfind("{*}abstractNum")}
    by_style = {setting(each, "styleLink"): key for key, each in definitions.items()}
    lists = {}
    for instance in part.iterfind("{*}num"):
        key = setting(instance, "abstractNumId")
        if style := setting(definitions.get(key), "numStyleLink"):
            key = by_style.get(style, key)
        if key not in definitions:
            continue
        levels = (*definitions[key].iterfind("{*}lvl"), *instance.iterfind("*/{*}lvl"))
        restarts = {
            _level_of(override): int(start)
            for override in instance.iterfind("{*}lvlOverride")
            if (start := setting(override, "startOverride"))
        }
        by_depth = {_level_of(level): level for level in levels}
        lists[attribute(instance, "numId")] = _List(key, by_depth, restarts)
    return lists


def _level_of(element: Element) -> int:
    return min(int(attribute(element, "ilvl") or 0), 8)
