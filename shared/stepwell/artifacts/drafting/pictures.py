"""Pictures from the folder, in a form that every format can hold."""

import io

from stepwell.artifacts.document import Picture
from stepwell.errors import Invalid

LONGEST_SIDE = 2000
MAX_PIXELS = 50_000_000


def picture_of(content: bytes, path: str, caption: str) -> Picture:
    """It is saved anew, which also drops a photo's location."""
    from PIL import Image, ImageOps

    try:
        opened = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP"))
        if opened.width * opened.height > MAX_PIXELS:
            raise Invalid(f"{path} has over {MAX_PIXELS // 10**6} million pixels. Shrink it.")
        is_photo = opened.format in ("JPEG", "MPO")
        image = ImageOps.exif_transpose(opened).convert("RGB" if is_photo else "RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise Invalid(f"{path} isn't a PNG, JPEG, GIF or WebP picture. Save it as PNG.") from None
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    kind, saved = "jpeg" if is_photo else "png", io.BytesIO()
    image.save(saved, kind, quality=88)
    return Picture(saved.getvalue(), f"image/{kind}", image.width, image.height, caption)
