"""What every stage works with during one invocation."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from stepwell.knowledge.index.indexes import Indexes
from stepwell.knowledge.index.port import Index
from stepwell.knowledge.ingest.steps import Pace
from stepwell.knowledge.ingest.watchdog import Watchdog
from stepwell.knowledge.library.jobs import Item, Job
from stepwell.knowledge.library.library import Library
from stepwell.knowledge.library.records import Collection, IndexRef
from stepwell.services.writes import Delete, Put, Refused, Write

if TYPE_CHECKING:
    from stepwell.models.gateway import Models

DELETED = "The document was deleted."


class ModelsFor(Protocol):
    def __call__(self, user_id: str, /) -> "Models": ...


class Overtaken(Exception):
    """Another worker has claimed the job, so this one must stop."""


@dataclass
class Shift:
    library: Library
    indexes: Indexes
    models_for: ModelsFor
    watchdog: Watchdog
    pace: Pace
    began: float = field(default_factory=time.monotonic)

    @property
    def is_over(self) -> bool:
        return time.monotonic() - self.began >= self.pace.shift_seconds

    def open(self, index: IndexRef) -> Index:
        return self.indexes.open(index.backend, index.id)

    async def collection_of(self, job: Job) -> Collection:
        """Even if it was deleted: the record stays until its last job is gone."""
        collection = await self.library.table.get(Collection, Collection.at(job.collection_id))
        if collection is None:
            raise Overtaken
        return collection

    async def without_deleted(self, items: Sequence[Item]) -> list[Item]:
        """The items, with those of deleted documents marked so that no more is spent on them."""
        documents = await self.library.documents.load_many(item.document_id for item in items)
        return [
            item
            if item.document_id in documents and documents[item.document_id].owns(item.revision)
            else item.failed(DELETED)
            for item in items
        ]

    async def name_suspect(self, job: Job, item: Item) -> None:
        """Once a job has killed a worker, it records each file before it opens it."""
        if job.crashes:
            job.suspect = item.document_id
            await self.save(job)

    async def save(self, job: Job) -> None:
        await self._write(Put(job))

    async def finish(self, job: Job, successors: Sequence[Job] = (), *together: Write) -> None:
        """Replaces the job with its successors (itself, to try again), if it is still ours."""
        fence = Put(job) if any(each is job for each in successors) else Delete(job)
        await self._write(fence, *(Put(each) for each in successors if each is not job), *together)

    async def pause(self, job: Job) -> None:
        """Stores the job's progress, and leaves the rest for a later wave."""
        job.claimed_in, job.suspect, job.outages, job.crashes = None, None, 0, 0
        await self.save(job)

    async def _write(self, fence: Write, *others: Write) -> None:
        try:
            await self.library.table.write(fence, *others)
        except Refused as refused:
            if refused.of(fence):
                raise Overtaken from None
            raise
