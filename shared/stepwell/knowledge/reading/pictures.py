"""Preparing pictures for OCR."""

import io
import math
import warnings
from collections.abc import Iterator

from PIL import Image, ImageOps

from stepwell.errors import TooLarge
from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.types import Scan

PIXELS = 4_000_000
"""An A4 page at 200 dots an inch: enough for small print, and within what vision models take."""

_TALLEST = 3  # times the width. Models shrink a picture to fit, which blurs a long screenshot.
_SMALLEST_WITH_TEXT = 200


def open_picture(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(io.BytesIO(data))
    except Image.DecompressionBombError as error:
        raise _too_large() from error


def scans(picture: Image.Image, page: int | None, *, beside_text: bool = False) -> Iterator[Scan]:
    """The picture as JPEG: upright, on white, of a moderate size, and in strips if very tall."""
    if picture.width * picture.height > limits.IMAGE_PIXELS:
        raise _too_large()
    for strip in _strips(_on_white(ImageOps.exif_transpose(picture))):
        scale = min(1, math.sqrt(PIXELS / (strip.width * strip.height)))
        strip.thumbnail((math.ceil(strip.width * scale), math.ceil(strip.height * scale)))
        encoded = io.BytesIO()
        strip.save(encoded, "JPEG", quality=90)
        yield Scan(encoded.getvalue(), page, beside_text)


def embedded_scans(data: bytes, page: int | None = None) -> list[Scan]:
    """A picture inside a document. Icons, and kinds that can't be opened, are passed over."""
    try:
        picture = open_picture(data)
        if max(picture.size) < _SMALLEST_WITH_TEXT:
            return []
        return list(scans(picture, page, beside_text=True))
    except OSError:
        return []


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 256)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layer = picture.convert("RGBA")
    white = Image.new("RGB", picture.size, "white")
    white.paste(layer, mask=layer)
    return white


def _strips(picture: Image.Image) -> Iterator[Image.Image]:
    width, height = picture.size
    step = max(width, 1000) * 2
    top = 0
    while height - top > max(width, 1000) * _TALLEST:
        bottom = _plainest_row(picture, range(top + step - 200, top + step))
        yield picture.crop((0, top, width, bottom))
        top = bottom
    yield picture.crop((0, top, width, height)) if top else picture


def _plainest_row(picture: Image.Image, rows: range) -> int:
    """Where a cut is least likely to go through a line of text."""
    return min(rows, key=lambda y: picture.crop((0, y, picture.width, y + 1)).entropy())


def _too_large() -> TooLarge:
    millions = limits.IMAGE_PIXELS // 1_000_000
    return TooLarge(f"The picture is over the limit of {millions} million pixels. Scale it down.")
