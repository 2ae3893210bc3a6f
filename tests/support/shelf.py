"""The library and real ingestion in the test's own process, with the states driven by hand."""

import asyncio
from collections import Counter
from datetime import timedelta

import pytest

from stepwell.knowledge.ingest.steps import Pace, PlanStep, Step
from stepwell.knowledge.ingest.watchdog import Watchdog
from stepwell.knowledge.library.intake import Incoming
from stepwell.knowledge.library.records import document_id_for
from stepwell.knowledge.search.types import Query
from stepwell.services.records import now
from stepwell.wiring.ingest import Ingest
from stepwell.wiring.knowledge import Knowledge


class WorkerDied(BaseException):
    """Raised inside a stage, it ends the lane as the death of its process would."""


class Shelf:
    """`core` needs an embedder: set `model_host_url` or `embed_url` in `settings`."""

    def __init__(self, core, owner, knowledge=None):
        self.core = core
        self.owner = owner
        self.knowledge = knowledge or Knowledge(core)
        self.library = self.knowledge.library
        self.pace = Pace(lanes=2, outage_waits=(0, 0))
        self.seen = Counter()

    async def collection(self, files=None, name="docs"):
        """A new collection that holds these files, by path, all ingested."""
        collection = await self.library.collections.create(self.owner, name)
        await self.add(collection, files or {})
        return await self.library.collections.load(collection.id)

    async def add(self, collection, files):
        sent = await self.send(collection, files)
        await self.drain()
        return list((await self.library.documents.load_many(each.id for each in sent)).values())

    async def send(self, collection, files):
        incoming = [
            Incoming.of(path, content.encode() if isinstance(content, str) else content)
            for path, content in files.items()
        ]
        return await self.library.intake.add(collection, self.owner.id, incoming)

    async def document(self, collection, path):
        return await self.library.documents.get(self.owner, document_id_for(collection.id, path))

    async def documents(self, collection):
        return {each.path: each async for each in self.library.documents.each(collection.id)}

    async def search(self, collection, text, **options):
        fresh = await self.library.collections.load(collection.id)
        models = self.core.models_for(self.owner.id)
        return (
            await self.knowledge.searcher.search([fresh], [Query(text=text)], models, **options)
        ).hits

    async def drain(self):
        while await self.wave():
            pass

    async def wave(self):
        """One turn of the state machine's loop. Returns whether any execution was running."""
        executions = self.core.ingest_workflow.pending
        if not executions:
            return False
        plan = await self.step(PlanStep(**dict(executions[0])))
        self.seen[plan.next] += 1
        if plan.next == "done":
            executions.pop(0)
        await asyncio.gather(*map(self._lane, plan.lanes))
        return True

    async def step(self, step):
        ingest = Ingest(self.core, self.knowledge, self.pace, Watchdog())
        return await ingest.handle(Step(step), 0)

    async def restart(self):
        """Loses every execution, and then does what `tick` does at a local start."""
        self.core.ingest_workflow.pending.clear()
        forever = now() + timedelta(days=365)
        for due in await self.core.table.due(forever, lease=True):
            await self.knowledge.due_handlers[due.kind](due.id, forever)

    async def stored(self, prefix=""):
        """Every object in the bucket, by key."""
        blobs = self.core.blobs
        return {key: await blobs.get(key) async for key in blobs.keys(prefix)}

    async def _lane(self, lane):
        try:
            await self.step(lane)
        except WorkerDied:
            self.seen["died"] += 1


@pytest.fixture
async def shelf(cloud):
    owner, _ = await cloud.users.create("Owner")
    shelf = Shelf(cloud, owner)
    yield shelf
    await shelf.knowledge.close()
    await cloud.gateway.close()
