"""Files in, Markdown out. Nothing here stores anything, and each format's library loads on use."""

from stepwell.knowledge.reading.archives import Member, is_archive, unpack
from stepwell.knowledge.reading.reader import join, read, read_part, split
from stepwell.knowledge.reading.types import Ocr, Page, Part, PartReading, Reading, Unreadable

__all__ = [
    "Member",
    "Ocr",
    "Page",
    "Part",
    "PartReading",
    "Reading",
    "Unreadable",
    "is_archive",
    "join",
    "read",
    "read_part",
    "split",
    "unpack",
]
