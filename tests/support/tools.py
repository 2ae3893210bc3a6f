"""Small working tools that count their runs, for tests of the harness around them."""

import asyncio

import pytest
from pydantic import BaseModel

from stepwell.tasks.tools import Tool


class Subject(BaseModel):
    what: str


class Recorded(Tool[Subject]):
    """Does something with a subject."""

    arguments = Subject

    def __init__(self, name, ledger, **declared):
        self.name, self.ledger, self.keys = name, ledger, []
        self.running = asyncio.Event()
        self.behaviour = None
        vars(self).update(declared)

    async def run(self, call, args):
        self.ledger.append(f"{self.name} {args.what}")
        self.keys.append(call.idempotency_key)
        self.running.set()
        output = await self.behaviour(call, args) if self.behaviour else None
        return output or f"{self.name} did {args.what}"


class Toolbox:
    def __init__(self):
        self.ledger = []
        self.look = Recorded("look", self.ledger, read_only=True)
        self.save = Recorded("save", self.ledger, repeatable=True)
        self.pay = Recorded("pay", self.ledger)
        self.mail = Recorded("mail", self.ledger, permission="ask")


async def forever(call, args):
    await asyncio.Event().wait()


@pytest.fixture
def tools(harness):
    box = Toolbox()
    harness.registry.add_tools(box.look, box.save, box.pay, box.mail)
    return box
