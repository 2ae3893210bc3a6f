"""Orders facts by how much they bear on a question: by its words, and by its meaning."""

import asyncio
import base64
from collections.abc import Sequence

import numpy as np

from stepwell.errors import StepwellError
from stepwell.knowledge.index.vectors import encode
from stepwell.memory.facts import Facts, Memory
from stepwell.memory.index import FactIndex
from stepwell.memory.records import Fact, Meaning
from stepwell.models.gateway import Embedder, Models
from stepwell.services.telemetry import log
from stepwell.services.writes import Refused

EMBEDDING_SECONDS = 3
"""An answer waits for this, and words alone still rank well."""
EMBEDDED_A_TURN = 96
"""They are stored in one transaction."""
INDEXES_KEPT = 16


class Relevance:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._indexes: dict[tuple[str, str], FactIndex] = {}

    async def ranked(self, memory: Memory, question: str, models: Models) -> Sequence[Fact]:
        model, vector = "", None
        try:
            async with asyncio.timeout(EMBEDDING_SECONDS):
                embedder = await models.default_embedder(english=False)
                model = embedder.model
                if question:  # A message may hold only an image.
                    (vector,), memory = await asyncio.gather(
                        models.embed(embedder, [question], "query"),
                        self._embedded(memory, embedder, models),
                    )
        except (StepwellError, TimeoutError):
            log.warning("Memories were ranked by their words alone", exc_info=True)
        return self._index(memory, model).ranked(question, vector)

    async def _embedded(self, memory: Memory, embedder: Embedder, models: Models) -> Memory:
        """Facts are embedded here, so a memory that fits the prompt never is."""
        lacking = self._index(memory, embedder.model).unembedded[-EMBEDDED_A_TURN:]
        if not lacking:
            return memory
        vectors = await models.embed(embedder, [fact.text for fact in lacking])
        embedded = [fact.model_copy() for fact in lacking]
        for fact, row in zip(embedded, encode(np.array(vectors, dtype=np.float32)), strict=True):
            codes = base64.b64encode(row.tobytes()).decode()
            fact.meaning = Meaning(model=embedder.model, codes=codes)
        try:
            return await self._facts.store(memory, embedded)
        except Refused:  # The memory changed meanwhile. A later turn embeds them.
            return memory

    def _index(self, memory: Memory, model: str) -> FactIndex:
        key = memory.ledger.edition, model
        if key not in self._indexes:
            self._indexes[key] = FactIndex(memory.facts, model)
        if len(self._indexes) > INDEXES_KEPT:
            del self._indexes[next(iter(self._indexes))]
        return self._indexes[key]
