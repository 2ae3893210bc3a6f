"""Bytes to text."""

from charset_normalizer import from_bytes

from stepwell.knowledge.reading.types import Unreadable


def decode(data: bytes) -> str:
    match = from_bytes(data).best()
    if match is None:
        raise Unreadable("The file's text encoding can't be told. Save it as UTF-8.")
    return str(match)
