"""A conversation over real, ingested documents, with the API and the engine in process."""

import pytest

from tests.support.cloud import ADMIN_KEY
from tests.support.provider import Call, Say, rounds
from tests.support.shelf import Shelf

HANDBOOK = {
    "leave.md": "# Leave\n\nStaff get 25 days of paid leave a year. Unused leave expires in March.",
    "kestrel.md": "# Kestrel pump\n\nThe Kestrel pump moves 1,000 litres an hour. "
    "Its warranty lasts two years. Order spare filters by post.",
    "osprey.md": "# Osprey fan\n\nThe Osprey fan draws 60 watts. Its warranty lasts five years.",
}


class Desk:
    def __init__(self, harness, provider, shelf):
        self.harness = harness
        self.provider = provider
        self.shelf = shelf
        self.admin = harness.admin

    async def open(self, files=HANDBOOK, **fields):
        """Starts the conversation that `ask` uses, with a new collection of these files."""
        self.collection = await self.shelf.collection(files)
        self.conversation = await self.admin.conversation(
            collections=[self.collection.id], **fields
        )

    async def ask(self, question):
        return await self.harness.ask(question, self.conversation)

    async def use(self, tool, *, answer="Done.", **args):
        """Has the model make one call, and returns the task and what the model read back."""
        self.provider.script(rounds(Say(calls=[Call(tool, args)]), answer), role="chat")
        task = await self.ask("Hello")
        outputs = await self.events(task, "tool_end")
        return task, outputs[-1]["output"] if outputs else None

    async def events(self, task, kind):
        return [data for _, name, data in await self.admin.events(task["id"]) if name == kind]

    async def stages(self, task):
        return {event["step"]: event for event in await self.events(task, "retrieval")}

    @property
    def prompt(self):
        """The last user message that the chat model was sent."""
        messages = self.provider.chats(role="chat")[-1].messages
        return next(each["content"] for each in reversed(messages) if each["role"] == "user")


@pytest.fixture
async def desk(harness, provider):
    owner = await harness.core.users.authenticate(ADMIN_KEY)
    return Desk(harness, provider, Shelf(harness.core, owner, harness.app.knowledge))
