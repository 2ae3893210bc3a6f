"""Keeps the open sandboxes, and passes requests to them.

A caller connects, sends the line `KEY VERB SUBJECT` and a line for the guest (it may be empty),
and reads `ok REPLY` or `no REASON` to the end. This isn't HTTP, so no web page can speak it.
"""

import asyncio
import hmac
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

from stepwell.errors import Unavailable
from stepwell.local.sandboxhost.box import Box, Engine
from stepwell.workspace.sandbox.limits import IDLE_SECONDS, MAX_MESSAGE_BYTES

KEPT_OPEN = 8
MAX_OPEN = 24
"""More than `KEPT_OPEN` are open only while all were used lately."""
WAIT_SECONDS = 30
BUSY_SECONDS = 20
"""A sandbox used this lately may be between two steps of one command."""


class Host:
    def __init__(
        self, key: str, choose: Callable[[], Awaitable[Engine]], idle_seconds: float = IDLE_SECONDS
    ) -> None:
        self._key = key.encode()
        self._choose = choose
        self._idle_seconds = idle_seconds
        self._engine: Engine | None = None
        self._boxes: dict[str, Box] = {}
        self._opening = asyncio.Lock()

    async def serve(self, listener: socket.socket) -> None:
        server = await asyncio.start_server(self._answer, sock=listener, limit=MAX_MESSAGE_BYTES)
        try:
            while True:
                await asyncio.sleep(self._idle_seconds / 15)
                for box in self._open().values():
                    if time.monotonic() - box.used_at > self._idle_seconds:
                        await box.close()
        finally:
            server.close()
            for box in self._open().values():
                await box.close()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ValueError, ConnectionError):
            key, verb, subject = (await reader.readline()).split()
            if not hmac.compare_digest(key, self._key):
                return
            request = await reader.readline()
            try:
                writer.write(b"ok " + await self._do(verb.decode(), subject.decode(), request))
            except Unavailable as error:
                writer.write(f"no {error}".encode())
            await writer.drain()

    async def _do(self, verb: str, subject: str, request: bytes) -> bytes:
        by_id = {box.id: box for box in self._open().values()}
        match verb:
            case "engine":
                return (await self._chosen()).name.encode()
            case "open":
                return (await self._start(subject)).id.encode()
            case "find":
                return self._boxes[subject].id.encode() if subject in self._boxes else b""
            case "close":
                if subject in by_id:
                    await by_id[subject].close()
                return b""
            case "ask" if subject in by_id and request.endswith(b"\n"):
                return await by_id[subject].ask(request)
        raise Unavailable("There is no such sandbox.")

    async def _chosen(self) -> Engine:
        """Only success is kept, so an engine that is installed later needs no restart."""
        self._engine = self._engine or await self._choose()
        return self._engine

    async def _start(self, name: str) -> Box:
        if name not in self._open():
            async with self._opening:
                if name not in self._open():
                    engine = await self._chosen()
                    await self._make_room()
                    box = await Box.start(engine)
                    self._boxes[name] = box
        self._boxes[name].used_at = time.monotonic()
        return self._boxes[name]

    async def _make_room(self) -> None:
        """Closes the sandboxes unused for longest. At the limit, it waits a while for one."""
        gives_up = time.monotonic() + WAIT_SECONDS
        while len(self._open()) >= KEPT_OPEN:
            oldest = min(self._boxes.values(), key=lambda box: box.used_at)
            if time.monotonic() - oldest.used_at > BUSY_SECONDS:
                await oldest.close()
            elif len(self._boxes) < MAX_OPEN:
                return
            elif time.monotonic() > gives_up:
                raise Unavailable(f"All {MAX_OPEN} sandboxes are in use. Try again in a moment.")
            else:
                await asyncio.sleep(0.2)

    def _open(self) -> dict[str, Box]:
        self._boxes = {name: box for name, box in self._boxes.items() if box.alive}
        return self._boxes
