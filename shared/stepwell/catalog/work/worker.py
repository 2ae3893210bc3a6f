"""Takes one step of a catalog's job."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from stepwell.catalog.library.intake import take_in
from stepwell.catalog.library.jobs import CatalogStep, Erase, Extract, Import, Job, Superseded, Tend
from stepwell.catalog.library.library import Library
from stepwell.catalog.library.records import Catalog, Extraction, folder_of, partition
from stepwell.catalog.tables.sheet import read_sheet
from stepwell.catalog.work.extraction import extract
from stepwell.catalog.work.tending import Tending
from stepwell.connectors.guard import Guard
from stepwell.errors import StepwellError, Unavailable
from stepwell.models.errors import ModelError
from stepwell.models.gateway import Models
from stepwell.services.records import now
from stepwell.services.table import until_accepted
from stepwell.services.writes import Delete, Put, Refused

LEASE = timedelta(minutes=16)
"""Longer than a Lambda lives. A worker that dies is replaced at once, by the state's retry."""
MAX_TRIES = 4
GAVE_UP = "The work broke off again and again, perhaps for lack of memory. Try a smaller file."


class Worker:
    def __init__(self, library: Library, guard: Guard, models_for: Callable[[str], Models]) -> None:
        self._library = library
        self._table = library.table
        self._guard = guard
        self._models_for = models_for

    async def handle(self, step: CatalogStep) -> CatalogStep:
        more = False
        # A refusal means that another worker has claimed the job since.
        with suppress(Refused, Superseded):
            if job := await self._table.get(Job, Job.at(step.catalog_job)):
                job.tries, job.leased_until = job.tries + 1, now() + LEASE
                await self._table.write(Put(job))
                more = await self._attempt(job)
        return step.model_copy(update={"more": more})

    async def _attempt(self, job: Job) -> bool:
        catalog = await self._library.catalogs.load(job.catalog_id)
        if catalog is None:
            await self._erase(job)
            return False
        try:
            if job.tries > MAX_TRIES:
                raise StepwellError(GAVE_UP)
            return await self._do(job, catalog)
        except (Refused, Superseded):
            raise
        except StepwellError as error:
            if isinstance(error, Unavailable) and not isinstance(error, ModelError):
                raise  # Our own storage failed: let the state machine try again.
            await until_accepted(partial(self._fail, job, str(error)))
            return False

    async def _do(self, job: Job, catalog: Catalog) -> bool:
        library, models = self._library, self._models_for(job.user_id)
        match job.work:
            case Import() as work:
                content = await library.blobs.get(work.blob)
                sheet = await asyncio.to_thread(read_sheet, content, work.filename, work.sheet)
                load = partial(library.catalogs.existing, catalog.id)
                await library.store.revise(load, partial(take_in, sheet, work), Delete(job))
                await library.blobs.delete(work.blob)
            case Extract(extraction_id=extraction_id):
                found = await self._table.get(Extraction, Extraction.at(catalog.id, extraction_id))
                if found:
                    await extract(found, await library.blobs.get(found.blob), catalog, models)
                await self._table.write(Delete(job), *([Put(found)] if found else []))
            case Tend():
                return await Tending(library, self._guard, models, job).step(catalog)
            case Erase():  # The catalog was installed again before it was erased.
                await self._table.write(Delete(job))
        return False

    async def _fail(self, job: Job, cause: str) -> None:
        catalog = await self._library.catalogs.load(job.catalog_id)
        if catalog is None:
            await self._erase(job)
        elif isinstance(job.work, Extract):
            key = Extraction.at(catalog.id, job.work.extraction_id)
            if found := await self._table.get(Extraction, key):
                found.status, found.error = "failed", cause
            await self._table.write(Delete(job), *([Put(found)] if found else []))
        elif isinstance(job.work, Import):
            catalog.importing, catalog.error = False, cause
            await self._library.catalogs.save(catalog, Delete(job))
            await self._library.blobs.delete(job.work.blob)
        else:
            catalog.tending, catalog.picture_problem = False, cause
            await self._library.catalogs.save(catalog, Delete(job))

    async def _erase(self, job: Job) -> None:
        """Any job that finds its catalog gone does this, for what it may have written meanwhile."""
        await self._library.blobs.delete_under(folder_of(job.catalog_id))
        if isinstance(job.work, Import):
            await self._library.blobs.delete(job.work.blob)
        await self._table.erase(partition(job.catalog_id))
        await self._table.write(Delete(job.key))
