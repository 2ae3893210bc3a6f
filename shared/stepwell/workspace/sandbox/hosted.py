"""Sandboxes on this machine, through the sandbox host. local/sandboxhost has the protocol."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial

from stepwell.errors import Unavailable
from stepwell.workspace.sandbox.sandbox import Lost, Sandbox


class HostedSandboxes:
    def __init__(self, address: str, key: Callable[[], Awaitable[str | None]]) -> None:
        self.address = address
        self._key = key

    async def why_off(self) -> str | None:
        try:
            await self._send("engine", "-")
        except Unavailable as error:
            return str(error)
        return None

    async def open(self, name: str) -> Sandbox:
        return self._sandbox(await self._send("open", name))

    async def find(self, name: str) -> Sandbox | None:
        sandbox_id = await self._send("find", name)
        return self._sandbox(sandbox_id) if sandbox_id else None

    def _sandbox(self, sandbox_id: bytes) -> Sandbox:
        async def close() -> None:
            await self._send("close", sandbox_id.decode())

        return Sandbox(partial(self._send, "ask", sandbox_id.decode()), close)

    async def _send(self, verb: str, subject: str, request: bytes = b"") -> bytes:
        host, _, port = self.address.rpartition(":")
        head = f"{await self._key()} {verb} {subject}\n".encode()
        try:
            reader, writer = await asyncio.open_connection(host, port)
            with closing(writer):
                writer.write(head + request + b"\n")
                outcome, _, reply = (await reader.read()).partition(b" ")
        except OSError:
            outcome = reply = b""
        if outcome == b"ok":
            return reply
        if verb == "ask":
            raise Lost
        raise Unavailable(reply.decode() or "The sandbox host doesn't answer. Try again.")
