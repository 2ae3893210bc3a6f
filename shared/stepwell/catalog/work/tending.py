"""Keeps a catalog's files in step with its rows, a short shift at a time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TypeVar

from stepwell.catalog.library.jobs import Job
from stepwell.catalog.library.library import Library
from stepwell.catalog.library.pictures import as_jpeg
from stepwell.catalog.library.records import Catalog, Gallery, file_key, folder_of, text_key
from stepwell.catalog.tables.items import File, picture_id
from stepwell.catalog.tables.rows import Rows
from stepwell.catalog.tables.vectors import Vector, Vectors
from stepwell.catalog.work.extraction import datasheet_text, jpeg
from stepwell.connectors.guard import Guard
from stepwell.errors import Invalid, StepwellError
from stepwell.models.embedders import Embedder
from stepwell.models.gateway import Models
from stepwell.services.records import derived_id, new_id
from stepwell.services.table import until_accepted
from stepwell.services.writes import Delete, Put, Write

T = TypeVar("T")

MAX_PICTURES = 10_000
PICTURE_BYTES = 10 << 20
PICTURE_SECONDS = 15
SHIFT_SECONDS = 30
AT_ONCE = 8
DESCRIPTION = 300
"""In characters. CLIP-type models read only a line or two."""


class Tending:
    def __init__(self, library: Library, guard: Guard, models: Models, job: Job) -> None:
        self._library = library
        self._blobs = library.blobs
        self._guard = guard
        self._models = models
        self._job = job
        self._load = partial(library.catalogs.existing, job.catalog_id)
        self._until = time.monotonic() + SHIFT_SECONDS

    async def step(self, catalog: Catalog) -> bool:
        """Whether there is more to do."""
        self._job.tries = 0  # It is stored only with progress.
        rows = await self._library.store.rows(catalog)
        if await self._copy_pictures(rows) or await self._read_datasheets(rows):
            return True
        if catalog.photo_search and await self._embed(catalog, catalog.photo_search.embedder, rows):
            return True

        def finish(current: Catalog) -> None:
            current.tending, current.picture_problem = False, _problem_with(rows)
            current.gallery = current.gallery if current.photo_search else None

        await self._save(finish, Delete(self._job))
        return False

    async def _copy_pictures(self, rows: Rows) -> bool:
        addresses, extras = _addresses(rows)[:MAX_PICTURES], rows.extras
        tried = extras.copied | extras.uncopied.keys()
        if tried == set(addresses):
            return False
        causes: dict[str, str] = {}

        async def copy(address: str) -> None:
            try:
                got = await self._guard.download(
                    address, max_bytes=PICTURE_BYTES, seconds=PICTURE_SECONDS
                )
                picture = await asyncio.to_thread(as_jpeg, got.content)
            except StepwellError as error:
                causes[address] = str(error)
                return
            await self._blobs.put(file_key(self._job.catalog_id, picture_id(address)), picture)

        done = await self._for_a_shift(copy, [each for each in addresses if each not in tried])
        uncopied = {a: why for a in addresses if (why := causes.get(a) or extras.uncopied.get(a))}
        copied = (extras.copied.union(done) & set(addresses)) - uncopied.keys()

        def change(_: Catalog, current: Rows) -> Rows:
            update = {"copied": copied, "uncopied": uncopied}
            return replace(current, extras=current.extras.model_copy(update=update))

        await self._library.store.revise(self._load, change, Put(self._job), tend=False)
        return True

    async def _read_datasheets(self, rows: Rows) -> bool:
        catalog_id = self._job.catalog_id
        sheets = rows.extras.datasheets.values()
        stored = {key async for key in self._blobs.keys(file_key(catalog_id, ""))} if sheets else ()
        unread = [sheet for sheet in sheets if text_key(catalog_id, sheet.id) not in stored]

        async def read(sheet: File) -> None:
            pdf = await self._blobs.get(file_key(catalog_id, sheet.id))
            try:
                text = await datasheet_text(pdf, sheet.name, self._models)
            except Invalid as error:
                text = f"(This datasheet can't be read. {error})"
            await self._blobs.put(text_key(catalog_id, sheet.id), text.encode())

        if unread:
            await self._for_a_shift(read, unread, at_once=1)
            await self._library.table.write(Put(self._job))
        return bool(unread)

    async def _embed(self, catalog: Catalog, embedder: Embedder, rows: Rows) -> bool:
        wanted, texts = _subjects(rows)
        old = Vectors.of((), {})
        if catalog.gallery and catalog.gallery.embedder == embedder:
            old = Vectors.unpack(await self._blobs.get(catalog.gallery.blob))
        if list(zip(old.subjects, old.numbers, strict=True)) == wanted:
            return False
        made: dict[str, Vector] = old.by_subject()

        async def embed(subject: str) -> None:
            if subject in texts:
                [made[subject]] = await self._models.embed(embedder, [texts[subject]])
            else:
                picture = jpeg(await self._blobs.get(file_key(catalog.id, subject)))
                made[subject] = await self._models.embed_image(embedder, picture)

        await self._for_a_shift(embed, list(dict.fromkeys(s for s, _ in wanted if s not in made)))
        if len({len(vector) for vector in made.values()}) > 1:
            raise Invalid("The embedder doesn't put images and text in one space. Choose another.")
        vectors = Vectors.of(wanted, made)
        blob = f"{folder_of(catalog.id)}vectors/{new_id()}"
        await self._blobs.put(blob, vectors.pack())

        def point(current: Catalog) -> None:
            current.gallery = Gallery(blob=blob, embedder=embedder, size=len(set(vectors.numbers)))

        await self._save(point, Put(self._job))
        return True

    async def _for_a_shift(
        self, work: Callable[[T], Awaitable[None]], pending: Sequence[T], at_once: int = AT_ONCE
    ) -> Sequence[T]:
        """Returns those that were done."""
        done = 0
        while done < len(pending) and (not done or time.monotonic() < self._until):
            batch = map(work, pending[done : done + at_once])
            for outcome in await asyncio.gather(*batch, return_exceptions=True):
                if outcome is not None:
                    raise outcome
            done += at_once
        return pending[:done]

    async def _save(self, edit: Callable[[Catalog], None], fence: Write) -> None:
        async def attempt() -> None:
            catalog = await self._load()
            gallery = catalog.gallery
            edit(catalog)
            await self._library.catalogs.save(catalog, fence)
            if gallery and gallery != catalog.gallery:
                await self._blobs.delete(gallery.blob)

        await until_accepted(attempt)


def _addresses(rows: Rows) -> list[str]:
    column = rows.with_role("image")
    return list(filter(None, rows.cells[column.name].texts)) if column else []


def _subjects(rows: Rows) -> tuple[list[tuple[str, int]], dict[str, str]]:
    """What to embed for each item, and the texts among that."""
    wanted: list[tuple[str, int]] = []
    texts: dict[str, str] = {}
    for item in islice(rows.items(), MAX_PICTURES):
        subjects = item.images
        if not subjects:
            text = ", ".join(dict.fromkeys([item.title, *item.shown.values()]))[:DESCRIPTION]
            subjects = (derived_id("text", text),)
            texts[subjects[0]] = text
        wanted += [(subject, item.number) for subject in subjects]
    return wanted, texts


def _problem_with(rows: Rows) -> str | None:
    problems = []
    if failed := rows.extras.uncopied:
        address, cause = next(iter(failed.items()))
        problems.append(f"Pictures not copied: {len(failed):,}. One is {address[:200]}. {cause}")
    if len(_addresses(rows)) > MAX_PICTURES:
        problems.append(f"Only the first {MAX_PICTURES:,} pictures are copied.")
    return " ".join(problems) or None
