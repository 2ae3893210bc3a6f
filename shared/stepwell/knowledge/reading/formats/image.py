"""Pictures, read by OCR. A TIFF may hold many pages, as faxes and scanners make them."""

from collections.abc import Iterator

from stepwell.knowledge.reading.pictures import open_picture, scans
from stepwell.knowledge.reading.types import Scan, Source


def count_pages(data: bytes) -> int | None:
    picture = open_picture(data)
    return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else None


def read(source: Source) -> Iterator[Scan]:
    picture = open_picture(source.data)
    count = count_pages(source.data)
    if count is None:
        yield from scans(picture, None)
        return
    for number in source.part.pages(count):
        picture.seek(number - 1)
        yield from scans(picture, number)
