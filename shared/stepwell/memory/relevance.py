"""Orders facts by how much they bear on a question: by its words, and by its meaning."""

import asyncio
import base64
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from stepwell.errors import StepwellError
from stepwell.knowledge.index.port import Vectors
from stepwell.knowledge.index.terms import rarity, telling_terms
from stepwell.knowledge.index.vectors import encode, unit, unit_vector
from stepwell.memory.facts import Facts, Memory
from stepwell.memory.records import Fact, Meaning
from stepwell.models.gateway import Embedder, Models
from stepwell.services.telemetry import log
from stepwell.services.writes import Refused

EMBEDDING_SECONDS = 3
"""An answer waits for this, and words alone still rank well."""
EMBEDDED_A_TURN = 96
"""They are stored in one transaction."""


async def ranked(store: Facts, memory: Memory, question: str, models: Models) -> list[Fact]:
    """The most relevant first. Pinned facts lead, and of two equals the newer wins."""
    scores = _stretched(_by_words(memory.facts, question))
    try:
        async with asyncio.timeout(EMBEDDING_SECONDS):
            if question:  # A message may hold only an image.
                scores += _stretched(await _by_meaning(store, memory, question, models))
    except (StepwellError, TimeoutError):
        log.warning("Memories were ranked by their words alone", exc_info=True)
    order = sorted(
        zip(memory.facts, scores.tolist(), strict=True), key=lambda p: (p[0].pinned, p[1])
    )
    return [fact for fact, _ in reversed(order)]


def _by_words(facts: Sequence[Fact], question: str) -> Vectors:
    asked = set(telling_terms(question))
    shared = [_terms_of(fact.text) & asked for fact in facts]
    holding = Counter(term for terms in shared for term in terms)
    weights = {term: rarity(count, len(facts)) for term, count in holding.items()}
    return np.array([sum(weights[term] for term in terms) for terms in shared], dtype=np.float32)


async def _by_meaning(store: Facts, memory: Memory, question: str, models: Models) -> Vectors:
    """Each fact's cosine. One that isn't embedded yet counts as average."""
    embedder = await models.default_embedder(english=False)
    (asked,), meanings = await asyncio.gather(
        models.embed(embedder, [question], "query"), _meanings(store, memory, embedder, models)
    )
    codes = [base64.b64decode(meanings.get(fact.id, "")) for fact in memory.facts]
    rows = [row for row, code in enumerate(codes) if len(code) == len(asked)]
    cosines = np.zeros(len(codes), dtype=np.float32)
    if rows:
        matrix = np.frombuffer(b"".join(codes[row] for row in rows), np.int8)
        known = unit(matrix.reshape(len(rows), -1)) @ unit_vector(asked)
        cosines[:] = known.mean()
        cosines[rows] = known
    return cosines


async def _meanings(
    store: Facts, memory: Memory, embedder: Embedder, models: Models
) -> dict[str, str]:
    """The codes by fact. Facts are embedded here, so a memory that fits the prompt never is."""
    held = {
        fact.id: fact.meaning.codes
        for fact in memory.facts
        if fact.meaning and fact.meaning.model == embedder.model
    }
    newest = [fact for fact in memory.facts if fact.id not in held][-EMBEDDED_A_TURN:]
    if lacking := [fact.model_copy() for fact in newest]:
        vectors = await models.embed(embedder, [fact.text for fact in lacking])
        for fact, row in zip(lacking, encode(np.array(vectors, dtype=np.float32)), strict=True):
            held[fact.id] = base64.b64encode(row.tobytes()).decode()
            fact.meaning = Meaning(model=embedder.model, codes=held[fact.id])
        with suppress(Refused):  # The memory changed meanwhile. A later turn stores them.
            await store.store(memory, lacking)
    return held


def _stretched(scores: Vectors) -> Vectors:
    """From 0 for the worst to 1 for the best."""
    stretched: Vectors = (scores - scores.min()) / (np.ptp(scores) or 1)
    return stretched


@lru_cache(maxsize=10_000)
def _terms_of(text: str) -> frozenset[str]:
    return frozenset(telling_terms(text))
