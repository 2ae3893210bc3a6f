"""Embedding and reranking: batches, retries and checks around the adapters."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, TypeVar

from stepwell.models.adapters import vectors as wire
from stepwell.models.adapters.link import Link, Links
from stepwell.models.endpoints import Endpoint
from stepwell.models.errors import BadOutput, ContextTooLong, ModelError, Rejected
from stepwell.models.messages import Image
from stepwell.models.metering import Till
from stepwell.models.prices import Tokens
from stepwell.models.retries import HASTY, PATIENT, Attempts
from stepwell.models.tokens import estimate_tokens

T = TypeVar("T")
Purpose = Literal["query", "document"]

BATCHES_AT_ONCE = 4
QUERY_SECONDS = 10
LOCAL_QUERY_SECONDS = 120
"""The local host loads a model when it is first asked, and may be busy with a batch."""
_SHORTEST_CLIP = 200


class Vectors:
    def __init__(self, links: Links, till: Till, chain: Sequence[Endpoint]) -> None:
        self._links = links
        self._till = till
        self._chain = chain

    async def embed(self, texts: Sequence[str], purpose: Purpose) -> list[list[float]]:
        first = self._chain[0]
        size = wire.batch_size(first)
        turns = asyncio.Semaphore(1 if first.source == "local" else BATCHES_AT_ONCE)

        async def embed_from(start: int) -> list[list[float]]:
            async with turns:
                return await self._fit(texts[start : start + size], purpose)

        try:
            async with asyncio.TaskGroup() as group:
                batches = [group.create_task(embed_from(n)) for n in range(0, len(texts), size)]
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        vectors = [vector for batch in batches for vector in batch.result()]
        if len({len(vector) for vector in vectors}) > 1:
            raise BadOutput(f"{first.label} gave vectors of different widths.")
        return vectors

    async def embed_image(self, image: Image, purpose: Purpose) -> list[float]:
        return await self._call(
            "embed",
            (),
            lambda link, seconds: wire.embed_image(link, image, seconds),
            hurry=purpose == "query",
        )

    async def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return await self._call(
            "rerank",
            [query + text for text in texts],
            lambda link, seconds: wire.rerank(link, query, texts, seconds),
            hurry=True,
        )

    async def _fit(self, texts: Sequence[str], purpose: Purpose) -> list[list[float]]:
        """Providers limit batches and texts differently, and say so only by refusing."""
        query = purpose == "query"
        try:
            return await self._call(
                "embed", texts, lambda link, s: wire.embed(link, texts, query, s), hurry=query
            )
        except Rejected as error:
            if half := len(texts) // 2:
                start = await self._fit(texts[:half], purpose)
                return start + await self._fit(texts[half:], purpose)
            if isinstance(error, ContextTooLong) and len(texts[0]) > _SHORTEST_CLIP:
                return await self._fit([texts[0][: len(texts[0]) * 2 // 3]], purpose)
            raise

    async def _call(
        self,
        role: Literal["embed", "rerank"],
        texts: Sequence[str],
        send: Callable[[Link, float], Awaitable[tuple[T, int]]],
        *,
        hurry: bool,
    ) -> T:
        def size() -> Tokens:
            return Tokens(sum(map(estimate_tokens, texts)))

        attempts = Attempts(self._chain, HASTY if hurry else PATIENT)
        while True:
            endpoint = attempts.endpoint
            try:
                async with self._till.billing(role, endpoint, size) as bill:
                    link = await self._links.to(endpoint)
                    result, tokens = await send(link, _patience(endpoint, hurry))
                    bill.tokens, bill.estimated = Tokens(tokens) if tokens else size(), not tokens
                return result
            except ModelError as error:
                await attempts.recover(error)


def _patience(endpoint: Endpoint, hurry: bool) -> float:
    short = LOCAL_QUERY_SECONDS if endpoint.source == "local" else QUERY_SECONDS
    return min(endpoint.first_token_seconds, short) if hurry else endpoint.first_token_seconds
