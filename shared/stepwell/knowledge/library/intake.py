"""Taking files in: what is new becomes a revision and a job, in one transaction."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from stepwell.errors import Conflict, Invalid, NotFound
from stepwell.knowledge.library.collections import Collections
from stepwell.knowledge.library.counts import Recount
from stepwell.knowledge.library.jobs import BATCH, Batch, Item, Job
from stepwell.knowledge.library.packs import Packs, Span
from stepwell.knowledge.library.queue import Queue
from stepwell.knowledge.library.records import Collection, Document, Life, Revision, document_id_for
from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.member_names import safe_path
from stepwell.services.records import now
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Put, Refused, Unchanged, Write

BATCH_BYTES = 512 * 1024
"""Larger files get a job each, so that workers can share them out."""


@dataclass(frozen=True)
class Incoming:
    path: str
    sha256: str
    content: bytes | Span
    """A span, if it is in the collection's storage already."""
    error: str | None = None
    """Why an archive's member couldn't be had."""

    @classmethod
    def of(cls, path: str, content: bytes, error: str | None = None) -> "Incoming":
        return cls(path, hashlib.sha256(content).hexdigest(), content, error)

    @property
    def size(self) -> int:
        return self.content.size if isinstance(self.content, Span) else len(self.content)


def normal_path(name: str) -> str:
    """The one spelling of a path, whichever system it was typed on."""
    if not name.strip(" ./\\"):
        raise Invalid("Each file needs a name. It becomes the document's path.")
    if len(name) > limits.PATH_CHARACTERS:
        raise Invalid(f"A path is longer than the limit of {limits.PATH_CHARACTERS} characters.")
    return safe_path(name)


class Intake:
    def __init__(self, table: Table, packs: Packs, collections: Collections, queue: Queue) -> None:
        self._table = table
        self._packs = packs
        self._collections = collections
        self._queue = queue

    async def add(
        self,
        collection: Collection,
        author_id: str,
        files: Sequence[Incoming],
        archive: Life | None = None,
    ) -> list[Document]:
        """Returns once the files are stored and queued. `archive` is what they came out of."""
        documents: list[Document] = []
        for batch in _batches(_distinct(files)):
            attempt = partial(self._add_batch, collection.id, author_id, batch, archive)
            documents += await until_accepted(attempt)
        return documents

    async def revise(
        self,
        collection: Collection,
        author_id: str,
        document: Document,
        file: Incoming,
        together: Write,
    ) -> Document:
        """Adds to this very copy of the document: it is refused if that has changed since."""
        await self._store(_Arrival(collection, author_id), [(document, file)], together)
        return document

    async def retry(self, collection: Collection, author_id: str, document: Document) -> Document:
        if document.status != "failed":
            raise Conflict("Only a document that failed can be tried again.")
        if document.archive_id and not document.size:
            raise Conflict(f"{document.error} Then add the file, or its archive, again.")
        revision = await self._table.get(Revision, Revision.at(document.id, document.latest))
        if revision is None:
            raise NotFound("document")
        arrival = _Arrival(collection, author_id)
        arrival.reopen(document, revision)
        await self._queue.add(arrival.job(), *arrival.writes())
        return document

    async def _add_batch(
        self, collection_id: str, author_id: str, files: Sequence[Incoming], archive: Life | None
    ) -> list[Document]:
        collection = await self._collections.load(collection_id)
        if collection is None:
            raise NotFound("collection")
        fresh = [Document(id=document_id_for(collection_id, f.path), path=f.path) for f in files]
        known = await self._table.get_many(Document, (document.key for document in fresh))
        documents = [known.get(document.key, document) for document in fresh]

        arrival = _Arrival(collection, author_id, archive.document_id if archive else None)
        guards = [await self._still_there(archive)] if archive else []
        await self._store(arrival, list(zip(documents, files, strict=True)), *guards)
        return documents

    async def _still_there(self, archive: Life) -> Write:
        document = await self._table.get(Document, Document.at(archive.document_id))
        if document is None or document.life != archive:
            raise NotFound("archive")
        if document.members is not None:
            return Unchanged(document)
        # From its first member on, deleting it must delete them too.
        document.members = 0
        return Put(document)

    async def _store(
        self, arrival: "_Arrival", pairs: Sequence[tuple[Document, Incoming]], *together: Write
    ) -> None:
        again = {d.id: (d, f) for d, f in pairs if d.sha256 == f.sha256 and _worth_repeating(d)}
        latest = (Revision.at(document.id, document.latest) for document, _ in again.values())
        for revision in (await self._table.get_many(Revision, latest)).values():
            document, file = again[revision.document_id]
            arrival.reopen(document, revision, file.error)

        changed = [(document, file) for document, file in pairs if document.sha256 != file.sha256]
        contents = [file.content for _, file in changed if isinstance(file.content, bytes)]
        packed = await self._packs.write(arrival.collection.id, contents)
        spans = iter(packed)
        for document, file in changed:
            original = file.content if isinstance(file.content, Span) else next(spans)
            arrival.revise(document, file, original)

        try:
            if arrival.items:
                await self._queue.add(arrival.job(), *arrival.writes(), *together)
            else:
                await self._table.write(*together)
        except Refused:
            await self._packs.erase(packed)
            raise


class _Arrival:
    """The changes that one batch of files makes."""

    def __init__(
        self, collection: Collection, author_id: str, archive_id: str | None = None
    ) -> None:
        self.collection = collection
        self.author_id = author_id
        self.archive_id = archive_id
        self.items: list[Item] = []
        self._puts: list[Put] = []
        self._recount = Recount(collection.id)

    def revise(self, document: Document, file: Incoming, original: Span) -> None:
        self._recount.move(document.status if document.revisions else None, "indexing")
        document.revisions += 1
        document.sha256, document.size = file.sha256, file.size
        document.archive_id = self.archive_id or document.archive_id
        revision = Revision(
            document_id=document.id,
            id=document.latest,
            author_id=self.author_id,
            sha256=file.sha256,
            original=original,
        )
        self._queue(document, revision, file.error)

    def reopen(self, document: Document, revision: Revision, error: str | None = None) -> None:
        self._recount.move(document.status, "indexing")
        revision.status, revision.error = "indexing", None
        revision.started_at, revision.finished_at = now(), None
        self._queue(document, revision, error)

    def job(self) -> Job:
        work = Batch(kind="read", items=tuple(self.items))
        return Job(collection_id=self.collection.id, user_id=self.author_id, work=work)

    def writes(self) -> list[Write]:
        return [*self._puts, *self._recount.writes, Unchanged(self.collection)]

    def _queue(self, document: Document, revision: Revision, error: str | None) -> None:
        document.status, document.error, document.updated_at = "indexing", None, now()
        item = Item.of(revision, document.path)
        self.items.append(item.failed(error) if error else item)
        self._puts += [Put(document), Put(revision)]


def _worth_repeating(document: Document) -> bool:
    """An archive is unpacked again, which brings back members that failed or were deleted."""
    unpacked = document.status == "ready" and document.members is not None
    return unpacked or document.status == "failed"


def _distinct(files: Sequence[Incoming]) -> list[Incoming]:
    by_path: dict[str, Incoming] = {}
    for file in files:
        if by_path.setdefault(file.path, file).sha256 != file.sha256:
            raise Invalid(
                f"Two different files are both named {file.path}, so nothing was added. "
                "Rename one, or send each with its folder."
            )
    return list(by_path.values())


def _batches(files: Sequence[Incoming]) -> Iterator[list[Incoming]]:
    batch: list[Incoming] = []
    for file in files:
        size = file.size + sum(each.size for each in batch)
        if len(batch) == BATCH or (batch and size > BATCH_BYTES):
            yield batch
            batch = []
        batch.append(file)
    if batch:
        yield batch
