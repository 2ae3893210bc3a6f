"""Markdown, kept as it was written."""

import re
from collections.abc import Iterator

from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.types import Block, Source

_FRONT_MATTER_TITLE = re.compile(r"---\n(?:(?!---).*\n){0,50}?title:(.*)")


def read(source: Source) -> Iterator[Block]:
    text = decode(source.data)
    if title := _FRONT_MATTER_TITLE.match(text):
        yield Block(kind="title", text=title[1].strip(" \"'"))
    yield Block(text=text)
