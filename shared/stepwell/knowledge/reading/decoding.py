"""Bytes to text."""

import chardet

from stepwell.knowledge.reading.types import Unreadable


def decode(data: bytes) -> str:
    """The text, in whichever encoding it was saved, with `\\n` for every line ending."""
    guess = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)
    encoding = guess["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(
            f"The file's encoding looks like {encoding}, but line {line} isn't. "
            "Save the file as UTF-8."
        ) from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
