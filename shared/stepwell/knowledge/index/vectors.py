"""Vectors as an index keeps them: a byte a dimension, which moves a cosine by about 0.001."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from stepwell.errors import Invalid
from stepwell.knowledge.index.port import Entry, Vectors

Codes: TypeAlias = NDArray[np.int8]

BLOCK_ROWS = 256
"""So few rows that, as floats, they stay in the processor's cache while they are scored."""


def encode(vectors: Vectors) -> Codes:
    """Keeps each row's direction, and not its length."""
    peaks = np.abs(vectors).max(axis=-1, keepdims=True)
    codes: Codes = np.rint(vectors / np.where(peaks > 0, peaks, 1) * 127).astype(np.int8)
    return codes


def unit(vectors: NDArray[np.float32 | np.int8]) -> Vectors:
    scaled: Vectors = vectors * scales_of(vectors)[..., np.newaxis]
    return scaled


def scales_of(vectors: NDArray[np.float32 | np.int8]) -> Vectors:
    """What each row must be multiplied by to have length 1."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors, dtype=np.float32))
    scales: Vectors = np.reciprocal(np.where(lengths > 0, lengths, 1), dtype=np.float32)
    return scales


def dot_products(codes: Codes, vector: Vectors) -> Vectors:
    blocks = (codes[start : start + BLOCK_ROWS] for start in range(0, len(codes), BLOCK_ROWS))
    return np.concatenate([np.vecdot(block.astype(np.float32), vector) for block in blocks])


def width_of(entries: Sequence[Entry], held: int | None) -> int | None:
    """The width of an index's vectors, once it has taken these entries. Refuses any misfit."""
    for entry in entries:
        if len(entry.vectors) != len(entry.chunks) or not np.isfinite(entry.vectors).all():
            raise Invalid("The embedding model didn't give a usable vector for each passage.")
        if entry.chunks:
            held = held or entry.vectors.shape[1]
            require_width(entry.vectors, held)
    return held


def require_width(vectors: Vectors, width: int) -> None:
    if vectors.shape[-1] != width:
        raise Invalid(
            f"The embedding model now gives {vectors.shape[-1]} dimensions, and this collection "
            f"was indexed with {width}. Choose its embedder again to rebuild it."
        )


def unit_vector(values: Sequence[float]) -> Vectors:
    vector = np.array(values, dtype=np.float32)
    if not np.isfinite(vector).all():
        raise Invalid("The embedding model didn't give a usable vector for the query.")
    return unit(vector)
