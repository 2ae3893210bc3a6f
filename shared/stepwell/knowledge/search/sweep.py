"""Runs every query on every collection at once. Each index opens, and each embedder runs, once."""

import asyncio
from collections.abc import Awaitable, Coroutine, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from stepwell.errors import Unavailable
from stepwell.knowledge.index.indexes import Indexes
from stepwell.knowledge.index.port import EmptyReader, Vectors
from stepwell.knowledge.library.collections import Collections
from stepwell.knowledge.library.records import Collection, IndexRef
from stepwell.knowledge.library.search_settings import SearchSettings
from stepwell.knowledge.search.currency import Currency
from stepwell.knowledge.search.finding import Finding
from stepwell.knowledge.search.types import Query
from stepwell.models.embedders import Embedder

if TYPE_CHECKING:
    from stepwell.models.gateway import Models

T = TypeVar("T")

LOST = "OpenSearch doesn't hold this collection's index. Rebuild the collection."


class Sweep:
    """Serves one search."""

    def __init__(
        self, collections: Collections, indexes: Indexes, models: "Models", currency: Currency
    ) -> None:
        self._collections = collections
        self._indexes = indexes
        self._models = models
        self._currency = currency
        self._vectors: dict[Embedder, list[Awaitable[Vectors]]] = {}
        self._tasks: list[asyncio.Task[object]] = []

    async def run(
        self,
        collections: Sequence[Collection],
        settings: Mapping[str, SearchSettings],
        queries: Sequence[Query],
        wanted: int,
    ) -> list[list[Finding]]:
        """For each query, a finding in each collection that has an index."""
        if not queries:
            return []
        try:
            by_collection = await asyncio.gather(
                *(self._start(self._find(c, settings[c.id], queries, wanted)) for c in collections)
            )
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
        return [list(findings) for findings in zip(*filter(None, by_collection), strict=True)]

    async def _find(
        self,
        collection: Collection,
        settings: SearchSettings,
        queries: Sequence[Query],
        wanted: int,
    ) -> list[Finding]:
        if (index := collection.index) is None:
            return []
        reader = self._start(self._indexes.open(index.backend, index.id).reader())
        vectors = self._embedded(index.embedder, queries) if settings.match != "keywords" else None
        findings = [
            Finding(query.text, settings, reader, vectors[n] if vectors else None)
            for n, query in enumerate(queries)
        ]
        await asyncio.gather(*(self._start(each.run(self._currency, wanted)) for each in findings))
        if not any(finding.ranking for finding in findings):
            # A rebuild may have ended, and dropped this index, since the collection was loaded.
            newer = await self._collections.load(collection.id)
            if newer and newer.index != index:
                return await self._find(newer, settings, queries, wanted)
            paths = [path for finding in findings for path in finding.paths]
            if (
                newer
                and not any(path.error for path in paths)
                and await self._is_lost(newer, index)
            ):
                for path in paths:
                    path.error = Unavailable(LOST)
        return findings

    async def _is_lost(self, collection: Collection, index: IndexRef) -> bool:
        """A cluster can lose an index, or be swapped. That must not pass for an empty result."""
        if index.backend != "opensearch" or not (await self._collections.counts(collection)).ready:
            return False
        # Opened after the count, because a document is ready only after its commit.
        return isinstance(await self._indexes.open(index.backend, index.id).reader(), EmptyReader)

    def _embedded(self, embedder: Embedder, queries: Sequence[Query]) -> list[Awaitable[Vectors]]:
        if embedder not in self._vectors:
            texts = [query.embed_as or query.text for query in queries]
            batch = self._start(self._models.embed(embedder, texts, purpose="query"))
            self._vectors[embedder] = [self._start(_row(batch, n)) for n in range(len(texts))]
        return self._vectors[embedder]

    def _start(self, work: Coroutine[None, None, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.append(task)
        return task


async def _row(batch: Awaitable[list[list[float]]], number: int) -> Vectors:
    from stepwell.knowledge.index.vectors import unit_vector

    return unit_vector((await batch)[number])
