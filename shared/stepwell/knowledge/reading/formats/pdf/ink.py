"""What is drawn on a page, as PDFium tells it: words, straight lines and pictures."""

import ctypes
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix, PdfObject, PdfPage, PdfTextPage

from stepwell.knowledge.reading.formats.pdf.geometry import SOFT_HYPHEN, Box, Word

_BOLD_NAMES = (b"bold", b"black", b"heavy", b"demi", b"-medi", b"cmbx", b"sfbx")
_HYPHENS = {0x02: "-", 0xFFFE: "-", 0xAD: SOFT_HYPHEN}
_THICKEST_RULE = 3
_LONGEST_PATH = 5000


@dataclass
class Ink:
    page: Box
    words: list[Word]
    sideways: list[Word]
    """Words at an angle to the rest: stamps, watermarks, and the labels of narrow columns."""
    rules: list[Box] = field(default_factory=list)
    picture_area: float = 0
    shapes: int = 0


class _Type(NamedTuple):
    size: float
    bold: bool
    angle: int


def read_ink(page: PdfPage) -> Ink:
    text = page.get_textpage()
    by_angle: dict[int, list[Word]] = {}
    for angle, word in _words(text):
        by_angle.setdefault(angle, []).append(word)
    weights = Counter({angle: len(words) for angle, words in by_angle.items() if angle % 90 == 0})
    upright = max(weights, key=weights.__getitem__, default=0)
    turn = PdfMatrix().rotate(upright, ccw=True).scale(1, -1)
    for words in by_angle.values():
        for word in words:
            word.left, word.top, word.right, word.bottom = turn.on_rect(
                word.left, word.top, word.right, word.bottom
            )
    ink = Ink(
        page=Box(*turn.on_rect(*page.get_bbox())),
        words=by_angle.pop(upright, []),
        sideways=[word for words in by_angle.values() for word in words],
    )
    _add_drawings(ink, page, turn)
    return ink


def _words(text: PdfTextPage) -> Iterator[tuple[int, Word]]:
    word, current = None, None
    after_space = False
    for order, character, style, box in _characters(text):
        if character.isspace():
            after_space = True
            continue
        if word and style == current and not after_space and _touches(word, box, style.size):
            word.text += character
            word.left, word.right = min(word.left, box.left), max(word.right, box.right)
            word.top, word.bottom = min(word.top, box.bottom), max(word.bottom, box.top)
            continue
        if word and current:
            yield current.angle, word
        edges = (box.left, box.bottom, box.right, box.top)  # PDF's own y grows upward.
        word, current = Word(*edges, character, style.size, style.bold, order, after_space), style
        after_space = False
    if word and current:
        yield current.angle, word


def _touches(word: Word, box: Any, size: float) -> bool:
    across = max(box.left - word.right, word.left - box.right)
    down = max(box.bottom - word.bottom, word.top - box.top)
    return bool(max(across, down) < size * 0.15 and min(across, down) < -size * 0.5)


def _characters(text: PdfTextPage) -> Iterator[tuple[int, str, _Type, Any]]:
    handle, box = text.raw, pdfium.FS_RECTF()
    styles: dict[int, _Type] = {}
    high_half = 0
    for index in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        if 0xD800 <= code < 0xDC00:
            high_half = code
            continue
        if 0xDC00 <= code < 0xE000:
            code = 0x10000 + ((high_half & 0x3FF) << 10) + (code & 0x3FF)
        character = _character(code)
        if character.isspace():
            yield index, character, _Type(0, False, 0), box
        elif owner := pdfium.FPDFText_GetTextObject(handle, index):
            key = ctypes.addressof(owner.contents)
            if key not in styles:
                styles[key] = _type(handle, index, owner)
            pdfium.FPDFText_GetLooseCharBox(handle, index, box)
            yield index, character, styles[key], box


def _character(code: int) -> str:
    if 0x20 <= code < 0x7F or code in (9, 10, 13):
        return chr(code)
    if code in _HYPHENS:
        return _HYPHENS[code]
    if code < 0xA0 or code > 0x10FFFF:
        return "\ufffd"
    if 0xFB00 <= code < 0xFE00 or 0x2E80 <= code < 0x2FE0:
        # Ligatures, and the radicals that some fonts give for the characters that look the same.
        return unicodedata.normalize("NFKC", chr(code))
    return chr(code)


def _type(text: Any, index: int, owner: Any) -> _Type:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    # A font with no bold face is made bold by tracing its outline.
    traced = pdfium.FPDFTextObj_GetTextRenderMode(owner) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    angle = round(math.degrees(math.atan2(-matrix.b, matrix.a)) / 15) * 15 % 360
    bold = traced or any(sign in name.value.lower() for sign in _BOLD_NAMES)
    return _Type(max(round(size, 1), 1), bold, angle)


def _add_drawings(ink: Ink, page: PdfPage, turn: PdfMatrix) -> None:
    placements = {0: turn}  # By depth, since a form places all that is inside it.
    for thing in page.get_objects():
        if thing.type == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        placement = thing.get_matrix().multiply(placements[thing.level])
        if thing.type == pdfium.FPDF_PAGEOBJ_FORM:
            placements[thing.level + 1] = placement
        elif thing.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            picture = Box(*placement.on_rect(0, 0, 1, 1))
            ink.picture_area += picture.width * picture.height
        elif thing.type == pdfium.FPDF_PAGEOBJ_PATH:
            ink.shapes += pdfium.FPDFPath_CountSegments(thing)
            ink.rules += _rules(thing, placement)


def _rules(path: PdfObject, placement: PdfMatrix) -> Iterator[Box]:
    """Lines are drawn as strokes or as thin filled boxes. A broad fill is only shading."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
    for points in _outlines(path, placement):
        for stroke in pairwise(points) if stroked.value else [points] if filled.value else []:
            xs, ys = zip(*stroke, strict=True)
            box = Box(min(xs), min(ys), max(xs), max(ys))
            if min(box.width, box.height) <= _THICKEST_RULE < max(box.width, box.height):
                yield box


def _outlines(path: PdfObject, placement: PdfMatrix) -> list[list[tuple[float, float]]]:
    outlines: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(pdfium.FPDFPath_CountSegments(path), _LONGEST_PATH)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append(placement.on_point(x.value, y.value))
        if pdfium.FPDFPathSegment_GetClose(segment):
            outlines[-1].append(outlines[-1][0])
    return outlines
