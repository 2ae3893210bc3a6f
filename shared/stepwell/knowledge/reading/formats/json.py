"""JSON and JSON Lines. Lists of like records become tables, and all else an outline."""

import json
import re
from collections.abc import Iterator

from pydantic import JsonValue

from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.markdown import fenced, literal, one_line
from stepwell.knowledge.reading.types import Block, Source

_LONGEST_CELL = 500
_DEEPEST_HEADING = 3
# Text that was cut in the middle of an emoji leaves an escape that stands for no character.
_HALF_CHARACTER = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_VISIBLE = re.compile(r"\S")
# Numbers keep their spelling: 1.10 is not 1.1 when it is a version.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def read(source: Source) -> list[Block]:
    text = decode(source.data)
    try:
        values = list(values_of(text))
        return list(_blocks(values[0] if len(values) == 1 else values, level=2))
    except (ValueError, RecursionError):
        # Settings files have comments and trailing commas, and their text is still worth finding.
        return [Block(text=fenced(text, "json"))]


def values_of(text: str) -> Iterator[JsonValue]:
    """The one value of a JSON file, or each of JSON Lines. Numbers come as text."""
    text = _HALF_CHARACTER.sub(lambda found: found[1] or "", text)
    at = 0
    while start := _VISIBLE.search(text, at):
        value, at = _DECODER.raw_decode(text, start.start())
        yield value


def _blocks(value: JsonValue, level: int) -> Iterator[Block]:
    if rows := _as_table(value):
        yield Block(kind="table", rows=rows)
        return
    if not isinstance(value, dict | list):
        yield Block(text=literal(as_cell(value)))
        return
    nested: dict[str, JsonValue] = {}
    for name, child in _children(value):
        if _is_simple(child) or (level > _DEEPEST_HEADING and not _as_table(child)):
            yield from _items(name, child, depth=0)
        else:
            nested[name] = child
    for name, child in nested.items():
        yield Block(kind="heading", level=level, text=name)
        yield from _blocks(child, level + 1)


def _items(name: str, value: JsonValue, depth: int) -> Iterator[Block]:
    label = f"{'  ' * depth}- {one_line(name)}:"
    if _is_simple(value):
        text = literal(as_cell(value)).replace("\n", "\n" + "  " * (depth + 1))
        yield Block(kind="item", text=f"{label} {text}".rstrip())
        return
    yield Block(kind="item", text=label)
    for child_name, child in _children(value):
        yield from _items(child_name, child, depth + 1)


def _as_table(value: JsonValue) -> list[list[str]] | None:
    if not isinstance(value, list) or len(value) < 2:
        return None
    if not all(isinstance(each, dict) for each in value):
        return None
    records = [dict(fields_of(each)) for each in value]
    names = list(dict.fromkeys(name for record in records for name in record))
    cells = [cell for record in records for cell in record.values()]
    is_sparse = len(cells) * 3 < len(names) * len(records)
    if not cells or is_sparse or not all(map(_is_simple, cells)):
        return None
    rows = [[as_cell(record.get(name, "")) for name in names] for record in records]
    fits = all(len(cell) <= _LONGEST_CELL for row in rows for cell in row)
    return [names, *rows] if fits else None


def fields_of(record: JsonValue, prefix: str = "") -> Iterator[tuple[str, JsonValue]]:
    for name, value in _children(record):
        if isinstance(value, dict) and value:
            yield from fields_of(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _children(value: JsonValue) -> list[tuple[str, JsonValue]]:
    if isinstance(value, list):
        return [(f"Item {number}", each) for number, each in enumerate(value, start=1)]
    return list(value.items()) if isinstance(value, dict) else []


def _is_simple(value: JsonValue) -> bool:
    if isinstance(value, list):
        return not any(isinstance(each, dict | list) for each in value)
    return not (isinstance(value, dict) and value)


def as_cell(value: JsonValue) -> str:
    if isinstance(value, list):
        return ", ".join(map(as_cell, value))
    return value if isinstance(value, str) else json.dumps(value)
