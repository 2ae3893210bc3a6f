"""Work for the ingest Lambda. A job is written with the change that calls for it, and deleted with
its result, so it takes effect once however often it is begun."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from stepwell.errors import Conflict, Unavailable
from stepwell.services.records import Due, Key, Record, Value, new_id, now
from stepwell.services.table import Table
from stepwell.services.telemetry import log
from stepwell.services.workflows import Workflow
from stepwell.services.writes import Put, Refused

DUE_KIND = "catalog_job"
START_LEASE = timedelta(seconds=45)


class Superseded(Conflict):
    """The job has changed hands, so its former worker must stop."""


class Import(Value):
    kind: Literal["import"] = "import"
    blob: str
    filename: str
    sheet: str | None = None
    key: str | None = None
    mode: Literal["update", "replace"] = "replace"


class Extract(Value):
    kind: Literal["extract"] = "extract"
    extraction_id: str


class Tend(Value):
    """Brings the pictures, the datasheets' texts and the vectors up to date with the rows."""

    kind: Literal["tend"] = "tend"


class Erase(Value):
    kind: Literal["erase"] = "erase"


class Job(Record):
    id: str = Field(default_factory=new_id)
    catalog_id: str
    user_id: str
    work: Annotated[Import | Extract | Tend | Erase, Field(discriminator="kind")]
    tries: int = 0
    """How many workers in a row began it and never came back."""
    leased_until: datetime = Field(default_factory=lambda: now() + START_LEASE)

    @staticmethod
    def at(job_id: str) -> Key:
        return Key(f"catalog-job#{job_id}", "job")

    @property
    def key(self) -> Key:
        return self.at(self.id)

    @property
    def due(self) -> Due:
        return Due(DUE_KIND, self.id, self.leased_until)


class CatalogStep(Value):
    """All that passes between the state machine and its function."""

    catalog_job: str
    more: bool = True


class Jobs:
    def __init__(self, table: Table, workflow: Workflow) -> None:
        self._table = table
        self._workflow = workflow

    async def start(self, job: Job) -> None:
        try:
            await self._workflow.start(f"catalog-{new_id()}", CatalogStep(catalog_job=job.id))
        except Unavailable:
            log.warning("A catalog's job will start at a later tick", job=job.id)

    async def revive(self, job_id: str, by: datetime) -> None:
        job = await self._table.get(Job, Job.at(job_id))
        if job and job.leased_until <= by:
            job.leased_until = now() + START_LEASE
            with suppress(Refused):
                await self._table.write(Put(job))
                await self.start(job)
