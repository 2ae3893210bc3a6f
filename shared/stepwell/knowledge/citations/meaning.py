"""How close two sentences are in meaning, on one scale whatever the embedder.

One embedder gives unrelated sentences a cosine of 0.05 and another 0.75, and some know only
English. So each is first measured on a few sentences, their paraphrases and their translations.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from importlib.resources import files
from itertools import permutations
from statistics import fmean
from typing import TYPE_CHECKING

from stepwell.errors import StepwellError
from stepwell.services.telemetry import log

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Embed = Callable[[Sequence[str]], Awaitable[Sequence[Sequence[float]]]]

PATIENCE_SECONDS = 5
MOST_TEXTS = 200
LEAST_CONTRAST = 0.3
"""How far from unrelated to identical an embedder must put a paraphrase, to be listened to.
One that only counts words stays well below this, and would find support in a shared "the"."""
NOISE = 0.08
SAME_TOPIC = 0.5
"""The part of the way to a paraphrase that sentences go just by sharing a subject."""

_PROBES = [
    line.split(" | ")
    for line in files(__package__).joinpath("probes.txt").read_text("utf-8").splitlines()
]
_PARAPHRASE, _TRANSLATION = 1, 2


class Meaning:
    def __init__(self, embed: Embed | None = None) -> None:
        self._embed = embed
        self._vectors: dict[str, NDArray[np.float32]] = {}
        self._unrelated = self._contrast = 0.0
        self._able = self._multilingual = False

    async def learn(self, texts: Iterable[str]) -> None:
        """Embeds the first so many texts. If that fails, their closeness is simply unknown."""
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors][:MOST_TEXTS]
        if self._embed is None or not new:
            return
        new += [text for probe in _PROBES for text in probe if text not in self._vectors]
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                vectors = await self._embed(new)
        except (StepwellError, TimeoutError) as error:
            log.warning("Citations are checked by wording alone", exc_info=error)
            self._embed = None
            return
        self._vectors.update(zip(new, map(_unit, vectors), strict=True))
        self._unrelated, same = self._measure(_PARAPHRASE)
        self._contrast = same - self._unrelated
        self._able = self._contrast > max(LEAST_CONTRAST * (1 - self._unrelated), NOISE)
        unrelated, translated = self._measure(_TRANSLATION)
        self._multilingual = translated - unrelated > self._contrast / 2

    def closeness(self, claim: str, sentences: Iterable[str], *, english: bool) -> list[float]:
        """For each sentence, from 0 (unrelated) to 1 (a paraphrase). Empty if it is unknown."""
        texts = list(sentences)
        able = self._able and (english or self._multilingual)
        if not able or any(text not in self._vectors for text in (claim, *texts)):
            return []
        floor = self._unrelated + SAME_TOPIC * self._contrast
        span = (1 - SAME_TOPIC) * self._contrast
        scaled = ((self._cosine(claim, text) - floor) / span for text in texts)
        return [min(1.0, max(0.0, value)) for value in scaled]

    def _measure(self, column: int) -> tuple[float, float]:
        """The usual cosine of unrelated sentences, and of those that say the same."""
        unrelated = fmean(self._cosine(a[0], b[column]) for a, b in permutations(_PROBES, 2))
        return unrelated, fmean(self._cosine(probe[0], probe[column]) for probe in _PROBES)

    def _cosine(self, one: str, other: str) -> float:
        return float(self._vectors[one] @ self._vectors[other])


def _unit(vector: Sequence[float]) -> "NDArray[np.float32]":
    import numpy as np

    array = np.asarray(vector, dtype=np.float32)
    return array / np.float32(np.linalg.norm(array) or 1)
