"""The API and the engine in the test's own process, on the emulator's table.

The test takes the state machine's place, so that it can crash, pause or race any one state.
"""

import asyncio
import json
import time
from functools import cache

import httpx2
import pytest

from stepwell.api.app import create_app
from stepwell.wiring.application import Application
from stepwell.wiring.task import worker_for
from tests.support.cloud import ADMIN_KEY


def parse_events(text):
    """The `(id, type, data)` of each event in a stream's text."""
    frames = [frame for frame in text.split("\n\n") if frame.startswith("id:")]
    fields = [dict(line.split(": ", 1) for line in frame.split("\n")) for frame in frames]
    return [(int(f["id"]), f["event"], json.loads(f["data"])) for f in fields]


def shown_text(events):
    """What a viewer is left with in each round, after any resets."""
    rounds = {}
    for _, kind, data in events:
        if kind == "delta":
            rounds[data["round"]] = rounds.get(data["round"], "") + data["text"]
        elif kind == "reset":
            rounds.pop(data["round"], None)
    return rounds


class Person(httpx2.AsyncClient):
    async def ok(self, method, path, **body):
        response = await self.request(method, path, json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    async def conversation(self, **fields):
        return (await self.ok("POST", "/api/conversations", **fields))["id"]

    async def say(self, content, conversation=None, **fields):
        path = f"/api/conversations/{conversation or await self.conversation()}/messages"
        return (await self.ok("POST", path, content=content, **fields))["task_id"]

    async def task(self, task_id):
        return await self.ok("GET", f"/api/tasks/{task_id}")

    async def events(self, task_id):
        return parse_events((await self.get(f"/api/tasks/{task_id}/events")).text)

    async def steps(self, task_id):
        return [c["step"] for c in (await self.ok("GET", f"/api/tasks/{task_id}/steps"))["items"]]


_http_app = cache(create_app)
"""Building the routes takes longer than most tests, so they share them."""


class Harness:
    def __init__(self, core):
        self.core = core
        self.app = Application(core)
        self.registry = self.app.registry
        self.worker = worker_for(self.app)
        self.lambda_seconds = 900
        _http_app().state.application = self.app
        self._transport = httpx2.ASGITransport(_http_app())
        self.admin = self.person(ADMIN_KEY)

    def person(self, key):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return Person(transport=self._transport, base_url="http://stepwell.test", headers=headers)

    async def member(self, name="Member"):
        user = await self.admin.ok("POST", "/api/users", name=name)
        person = self.person(user["api_key"])
        person.user_id = user["id"]
        return person

    async def invoke(self, state):
        return await self.worker.handle(state, time.monotonic() + self.lambda_seconds)

    async def execute(self, state, invoke=None):
        """Follows statemachines/task.asl.json for one execution."""
        while state.move != "quit":
            outcome = await (invoke or self.invoke)(state)
            if state.move == "finish":
                return
            state = state.model_copy(update={"move": "think"}) if state.move == "act" else outcome

    async def run(self, invoke=None):
        """Runs every execution that was started, and those that they start."""
        pending = self.core.task_workflow.pending
        while pending:
            await self.execute(pending.pop(0), invoke)

    def run_in_background(self):
        return asyncio.create_task(self.run())

    async def ask(self, content, conversation=None, person=None, **fields):
        person = person or self.admin
        task_id = await person.say(content, conversation, **fields)
        await self.run()
        return await person.task(task_id)


@pytest.fixture
async def harness(cloud, provider):
    """Its models are `provider`'s, unless the test's `settings` name others."""
    if not (cloud.settings.model_url or cloud.settings.model_host_url):
        models = {"model_url": provider.url, "model": "scripted"}
        models |= {"embed_url": provider.url, "embed_model": "scripted-embed"}
        cloud.settings = cloud.settings.model_copy(update=models)
    harness = Harness(cloud)
    yield harness
    await harness.app.close()
