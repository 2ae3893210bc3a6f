"""One running sandbox. Its guest ends when our end of its input closes, so it can't outlive us."""

import asyncio
import itertools
import secrets
import time
from abc import ABC, abstractmethod
from asyncio.subprocess import PIPE, Process
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from stepwell.errors import Unavailable
from stepwell.workspace.sandbox.limits import MAX_MESSAGE_BYTES

ANSWER_SECONDS = 60
CLOSE_SECONDS = 2


class Engine(ABC):
    name: str

    @abstractmethod
    async def launch(self) -> Process:
        """Starts the guest in a new sandbox."""


async def piped(
    command: Sequence[str], env: Mapping[str, str] | None, share: Sequence[int] = ()
) -> Process:
    return await asyncio.create_subprocess_exec(
        *command,
        env=env,
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        pass_fds=share,
        limit=MAX_MESSAGE_BYTES,
    )


class Box:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self.id = secrets.token_hex(12)
        self.alive = True
        self.used_at = time.monotonic()
        self._process = process
        self._requests = process.stdin
        self._numbers = itertools.count()
        self._waiting: dict[bytes, asyncio.Future[bytes]] = {}
        self._listening = asyncio.create_task(self._listen(process.stdout))
        self._complaint = asyncio.create_task(_last_line(process.stderr))

    @staticmethod
    async def start(engine: Engine) -> "Box":
        box = Box(await engine.launch())
        try:
            await box.ask(b'{"do": "ping"}\n')
        except Unavailable:
            raise Unavailable(f"{engine.name} can't start ({await box._complaint}).") from None
        return box

    async def ask(self, request: bytes) -> bytes:
        number = b"%d" % next(self._numbers)
        reply: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self._waiting[number] = reply
        self.used_at = time.monotonic()
        self._requests.write(number + b" " + request)
        try:
            either: list[asyncio.Future[Any]] = [reply, self._listening]
            await asyncio.wait(either, timeout=ANSWER_SECONDS, return_when="FIRST_COMPLETED")
        finally:
            del self._waiting[number]
        if not reply.done():
            await self.close()
            raise Unavailable("The sandbox has stopped.")
        return reply.result()

    async def close(self) -> None:
        self.alive = False
        self._requests.close()
        try:
            await asyncio.wait_for(self._process.wait(), CLOSE_SECONDS)
        except TimeoutError:
            with suppress(ProcessLookupError):
                self._process.kill()

    async def _listen(self, replies: asyncio.StreamReader) -> None:
        with suppress(ValueError):  # A line past the limit.
            while line := await replies.readline():
                number, _, reply = line.partition(b" ")
                if (waiting := self._waiting.get(number)) and not waiting.done():
                    waiting.set_result(reply)
        await self.close()


async def _last_line(errors: asyncio.StreamReader) -> str:
    tail = b""
    while piece := await errors.read(1 << 16):
        tail = (tail + piece)[-500:]
    return tail.decode(errors="replace").strip().rpartition("\n")[2] or "it gave no reason"
