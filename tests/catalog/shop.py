"""Catalogs through the API, with the test in the place of the ingest state machine."""

import io
import json

from PIL import Image

from stepwell.assets import asset
from stepwell.catalog.library.jobs import CatalogStep
from stepwell.catalog.tables.merging import merge
from stepwell.catalog.tables.rows import Draft, Rows
from stepwell.catalog.tables.sheet import read_sheet
from stepwell.wiring.ingest import catalog_worker
from tests.support.provider import Call, Say, rounds

ELECTRONICS = (asset("examples") / "experts/advisor/catalogs/electronics.csv").read_bytes()

LAPTOPS = """\
SKU,Name,Type,RAM,Disk,Weight,Price,Cost
001,Acme Air 13,Laptop,16GB,512GB SSD,1.12kg,€849.00,€611.11
002,Acme Desk 15,Laptop,8GB,256GB SSD + 1TB HDD,2.1kg,€579.00,€402.22
003,Nord Feather 14,Laptop,16GB,1TB SSD,990 g,"€1,299.00",€903.33
004,Nord Call 5,Phone,8GB,128GB,221 g,€449.00,€304.44
"""


def rows_of(content, filename="table.csv", **corrections):
    draft = Draft()
    content = content.encode() if isinstance(content, str) else content
    merge(draft, read_sheet(content, filename), None, "replace")
    return Rows.unpack(Rows.of(draft, corrections).pack())


def values_of(rows):
    return [
        {column.name: item.value_in(column) for column in rows.columns} for item in rows.items()
    ]


def picture(colour, format="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), colour).save(file, format)
    return file.getvalue()


def where(*conditions):
    return [dict(zip(("column", "op", "value"), each, strict=True)) for each in conditions]


class Shop:
    def __init__(self, harness, provider):
        self.harness = harness
        self.provider = provider
        self.admin = harness.admin
        self.pending = harness.core.ingest_workflow.pending
        self.worker = catalog_worker(harness.core)

    async def work(self):
        while steps := [each for each in self.pending if isinstance(each, CatalogStep)]:
            self.pending.remove(step := steps[0])
            while step.more:
                step = await self.worker.handle(step)

    async def send(self, path, content, filename="table.csv", **form):
        return await self.admin.post(path, files={"file": (filename, content)}, data=form)

    async def open(self, content=LAPTOPS, name="laptops", **form):
        """Imports the catalog that the other methods use."""
        created = await self.send("/api/catalogs", content, name=name, **form)
        assert created.is_success, created.text
        self.id = created.json()["id"]
        self.path = f"/api/catalogs/{self.id}"
        return await self.settled()

    async def import_again(self, content, **form):
        sent = await self.send(f"{self.path}/imports", content, **form)
        assert sent.is_success, sent.text
        return await self.settled()

    async def settled(self):
        await self.work()
        return await self.admin.ok("GET", self.path)

    async def query(self, *conditions, **more):
        return await self.admin.ok("POST", f"{self.path}/query", where=where(*conditions), **more)

    async def items(self):
        listed = await self.admin.ok("GET", f"{self.path}/items")
        return {item["title"]: item for item in listed["items"]}

    async def correct(self, **columns):
        return await self.admin.ok("PATCH", f"{self.path}/columns", **columns)

    def item_id(self, number):
        return f"{self.id[-5:]}-{number}"

    async def ask(self, question, slots=None, *calls, answer="Done.", conversation=None, **fields):
        """The intent model gives `slots`, and the chat model makes each call and then answers."""
        said = json.dumps({"kind": "recommend"} | slots) if slots is not None else "No idea."
        self.provider.script(said, role="intent")
        replies = [Say(calls=[Call(name, args)]) for name, args in calls]
        self.provider.script(rounds(*replies, answer), role="chat")
        self.conversation = conversation or await self.admin.conversation(catalogs=[self.id])
        task = await self.harness.ask(question, self.conversation, **fields)
        assert task["status"] == "completed", task["error"]
        return task

    async def events(self, task, kind):
        return [data for _, name, data in await self.admin.events(task["id"]) if name == kind]

    @property
    def briefing(self):
        return self.provider.chats("chat")[-1].question

    @property
    def results(self):
        return self.provider.chats("chat")[-1].results

    async def stored(self):
        return [key async for key in self.harness.core.blobs.keys("") if "catalogs/" in key]
