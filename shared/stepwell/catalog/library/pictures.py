"""Every stored picture is a JPEG of a moderate size, whatever was sent or found at an address."""

from stepwell.errors import Invalid

LONGEST_SIDE = 1024


def as_jpeg(content: bytes) -> bytes:
    from stepwell.knowledge.reading.pictures import open_picture, scans

    try:
        picture = open_picture(content)
        if picture.format not in ("JPEG", "MPO", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF"):
            raise ValueError(picture.format)
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        return next(scans(picture, None)).image
    except (OSError, ValueError, SyntaxError):
        raise Invalid(
            "The file is not a picture that can be read. Use JPEG, PNG or WebP."
        ) from None
