"""Source code and configuration, in a code block so that no comment is taken for a heading."""

from collections.abc import Iterator

from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.markdown import fenced
from stepwell.knowledge.reading.signs import suffix_of
from stepwell.knowledge.reading.types import Block, Source


def read(source: Source) -> Iterator[Block]:
    yield Block(kind="title", text=source.name.rpartition("/")[2])
    yield Block(text=fenced(decode(source.data), suffix_of(source.name)))
