import asyncio
import json
import math
import os
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path


def append(name, line):
    with (Path(os.environ["STEPWELL_RIG_FOLDER"]) / name).open("a") as file:
        file.write(f"{line}\n")


def add_tools():
    from pydantic import BaseModel

    from stepwell.tasks.tools import Tool
    from stepwell.wiring.knowledge import Knowledge

    class Subject(BaseModel):
        what: str

    class Look(Tool[Subject]):
        """Looks something up."""

        name, arguments, read_only = "look", Subject, True

        async def run(self, call, args):
            return f"Found {args.what}."

    class Pay(Tool[Subject]):
        """Makes a payment, slowly enough to be killed on either side of it."""

        name, arguments = "pay", Subject

        async def run(self, call, args):
            await asyncio.sleep(0.2)
            append("payments", args.what)
            await asyncio.sleep(0.2)
            return f"Paid {args.what}."

    register = Knowledge.register

    def register_more(self, registry):
        register(self, registry)
        registry.add_tools(Look(), Pay())

    Knowledge.register = register_more


def weigh_writes():
    """Notes the bytes and billed units of each write, while a file named `weigh` exists."""
    from stepwell.services.table import Table

    commit, switch = Table._commit, Path(os.environ["STEPWELL_RIG_FOLDER"]) / "weigh"

    async def weighed(self, actions):
        if switch.exists():
            items = [action.request.get("Item", {}) for action in actions]
            sizes = [sum(len(k) + len(*v.values()) for k, v in item.items()) for item in items]
            units = sum(math.ceil(size / 1024) for size in sizes) * min(2, len(actions))
            append("writes", json.dumps([time.monotonic(), sum(sizes), units]))
        return await commit(self, actions)

    Table._commit = weighed


if os.environ.get("AWS_LAMBDA_FUNCTION_NAME", "").endswith("-task"):
    # The worker is about to send stdout to its log. A logger made before that would go unheard,
    # and the emulator waits 50 ms for a handler that seems silent.
    with redirect_stdout(sys.stderr):
        add_tools()
        weigh_writes()
