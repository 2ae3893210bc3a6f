"""The vectors of a catalog's pictures, and of the descriptions of items that have none."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = Sequence[float] | NDArray[np.float32]


class Match(NamedTuple):
    number: int
    cosine: float


@dataclass(frozen=True)
class Vectors:
    subjects: list[str]
    """What each vector was made from: a file's id, or the hash of a text."""
    numbers: list[int]
    matrix: NDArray[np.float32]

    @classmethod
    def of(cls, wanted: Sequence[tuple[str, int]], made: Mapping[str, Vector]) -> "Vectors":
        ready = [(subject, number) for subject, number in wanted if subject in made]
        matrix = np.array([_unit(made[subject]) for subject, _ in ready], dtype=np.float32)
        return cls([subject for subject, _ in ready], [number for _, number in ready], matrix)

    @classmethod
    def unpack(cls, content: bytes) -> "Vectors":
        with np.load(io.BytesIO(content)) as arrays:
            return cls(arrays["subjects"].tolist(), arrays["numbers"].tolist(), arrays["matrix"])

    def pack(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, subjects=self.subjects, numbers=self.numbers, matrix=self.matrix)
        return file.getvalue()

    def by_subject(self) -> dict[str, Vector]:
        return dict(zip(self.subjects, self.matrix, strict=True))

    def nearest(self, vector: Vector, count: int) -> list[Match]:
        """The best items, each by the best of its pictures."""
        if not self.subjects or len(vector) != self.matrix.shape[1]:
            return []
        cosines = self.matrix @ _unit(vector)
        best: dict[int, float] = {}
        for at in np.argsort(-cosines).tolist():
            if len(best) < count:
                best.setdefault(self.numbers[at], float(cosines[at]))
        return [Match(*each) for each in best.items()]


def _unit(vector: Vector) -> NDArray[np.float32]:
    array = np.asarray(vector, dtype=np.float32)
    return array / np.float32(np.linalg.norm(array) or 1)
