"""Text, kept as it was written."""

from collections.abc import Iterator

from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.types import Block, Source


def read(source: Source) -> Iterator[Block]:
    yield Block(text=decode(source.data))
