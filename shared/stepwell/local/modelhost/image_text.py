"""Reads English and Chinese text from an image, with the models inside RapidOCR's wheel."""

import io
import math
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import rapidocr
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageStat
from rapidocr.main import RapidOCRError

from stepwell.errors import Invalid, TooLarge, Unavailable
from stepwell.local.modelhost.lanes import cores
from stepwell.local.modelhost.reading_order import Piece, page_text

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MOST_PIXELS = 80_000_000
WORKING_PIXELS = 4_000_000
LONGEST_SIDE = 16_000
BORDER = 32
LEGIBLE = 0.5
CLEAR = 0.95

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Line:
    text: str
    confidence: float

    @property
    def is_legible(self) -> bool:
        return bool(self.text.strip()) and self.confidence >= LEGIBLE


class ImageReader:
    def __init__(self) -> None:
        self._engine = rapidocr.RapidOCR(
            params={
                "Global.log_level": "error",
                "Global.use_vertical_padding": False,
                "Det.limit_side_len": 2 * BORDER,
                # Wider boxes take in the line above, whose tails are then read as accents.
                "Det.unclip_ratio": 1.3,
                "EngineConfig.onnxruntime.intra_op_num_threads": cores(),
                # Given no path, RapidOCR would download a model that it misses.
                **{f"{step}.model_path": _bundled(step) for step in ("Det", "Rec")},
            }
        )

    def read(self, data: bytes) -> str:
        found, crops = self._find(_pixels(_open(data)))
        if not crops:
            return ""
        # RapidOCR guesses which way up each line is, and loses the lines that it gets wrong.
        # We turn the whole page, and only if it reads better so.
        lines, flipped = self._recognise(crops), False
        if _confidence(lines) < CLEAR:
            turned = self._recognise([np.rot90(crop, 2) for crop in crops])
            if _confidence(turned) > _confidence(lines):
                lines, flipped = turned, True
        placed = zip(lines, _upright(found, flipped), strict=True)
        return page_text([_piece(line.text, box) for line, box in placed if line.is_legible])

    def _find(self, pixels: Pixels) -> tuple[NDArray[np.float32], list[Pixels]]:
        try:
            crops, found = self._engine.detect_and_crop(pixels, {})
        except RapidOCRError:  # How it says that there is no text.
            return np.empty((0, 4, 2), np.float32), []
        return np.asarray(found.boxes), crops

    def _recognise(self, crops: list[Pixels]) -> list[Line]:
        read = self._engine.recognize_txt(crops)
        return [Line(*each) for each in zip(read.txts or (), read.scores, strict=True)]


def _confidence(lines: list[Line]) -> float:
    return fmean(line.confidence for line in lines)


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


def _pixels(image: Image.Image) -> Pixels:
    """Blue, green and red. Size is bounded by area, so that a long screenshot stays legible."""
    shrink = math.sqrt(WORKING_PIXELS / (image.width * image.height))
    image.thumbnail(
        (min(image.width * shrink, LONGEST_SIDE), min(image.height * shrink, LONGEST_SIDE))
    )
    ink = ImageStat.Stat(image.convert("L"), mask=image.getchannel("A")).mean[0]
    light_on_clear = ink > 200 and np.asarray(image.getchannel("A")).mean() < 128
    size = (image.width + 2 * BORDER, image.height + 2 * BORDER)
    page = Image.new("RGB", size, "black" if light_on_clear else "white")
    page.paste(image, (BORDER, BORDER), mask=image)
    return np.ascontiguousarray(np.asarray(page)[..., ::-1])


def _upright(boxes: NDArray[np.float32], flipped: bool) -> NDArray[np.complex64]:
    """The boxes' corners as complex numbers, turned so that most of the text runs to the right.

    That mends a crooked scan, a page on its side or its head, and Chinese set in columns.
    """
    corners = boxes[..., 0] + 1j * boxes[..., 1]
    across, down = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    along = np.where(abs(down) >= 1.5 * abs(across), down, across)
    direction = -along.sum() if flipped else along.sum()
    return np.asarray(corners * np.exp(-1j * np.angle(direction)))


def _piece(text: str, corners: NDArray[np.complex64]) -> Piece:
    height = max(1.0, float(np.ptp(corners.imag)))
    margin = height / 4  # Boxes are drawn wider than their ink, and would close narrow gutters.
    left, right = float(corners.real.min()) + margin, float(corners.real.max()) - margin
    return Piece(text.strip(), left, right, float(corners.imag.mean()), height)
