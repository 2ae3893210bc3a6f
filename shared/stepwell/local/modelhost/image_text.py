"""Reads English and Chinese text from an image, with the models inside RapidOCR's wheel."""

import io
from pathlib import Path

import numpy as np
import rapidocr
from numpy.typing import NDArray
from PIL import Image, ImageOps

from stepwell.errors import Invalid, TooLarge, Unavailable
from stepwell.local.modelhost.lanes import cores
from stepwell.local.modelhost.reading_order import Piece, page_text

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MOST_PIXELS = 80_000_000


class ImageReader:
    def __init__(self) -> None:
        self._engine = rapidocr.RapidOCR(
            params={
                "Global.log_level": "error",
                "EngineConfig.onnxruntime.intra_op_num_threads": cores(),
                # Given no path, RapidOCR would download a model that it misses.
                **{f"{step}.model_path": _bundled(step) for step in ("Det", "Cls", "Rec")},
            }
        )

    def read(self, data: bytes) -> str:
        found = self._engine(_open(data))
        if not isinstance(found, rapidocr.utils.output.RapidOCROutput) or found.boxes is None:
            return ""
        boxes = _levelled(found.boxes)
        return page_text([_piece(*each) for each in zip(found.txts or (), boxes, strict=True)])


def _bundled(step: str) -> str:
    for path in (Path(rapidocr.__file__).parent / "models").glob(f"*_{step.lower()}_*.onnx"):
        return str(path)
    raise Unavailable("The rapidocr package has lost its models. Install it again.")


def _open(data: bytes) -> Image.Image:
    too_large = TooLarge(f"An image can have at most {MOST_PIXELS // 10**6} million pixels.")
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise too_large
        return ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Invalid(f"The image is damaged, or not one of {', '.join(FORMATS)}.") from error


def _levelled(boxes: NDArray[np.float32]) -> NDArray[np.complex64]:
    """The boxes' corners as complex numbers, turned so that the lines of a crooked scan lie flat."""
    corners = boxes[..., 0] + 1j * boxes[..., 1]
    direction = (corners[:, 1] - corners[:, 0]).sum()
    return np.asarray(corners * abs(direction) / direction)


def _piece(text: str, corners: NDArray[np.complex64]) -> Piece:
    height = max(1.0, float(np.ptp(corners.imag)))
    margin = height / 4  # Boxes are drawn wider than their ink, and would close narrow gutters.
    left, right = float(corners.real.min()) + margin, float(corners.real.max()) - margin
    return Piece(text.strip(), left, right, float(corners.imag.mean()), height)
