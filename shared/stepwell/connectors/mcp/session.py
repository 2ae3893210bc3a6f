"""Talks to one server. Each use connects anew, so a restarted server or Lambda loses nothing."""

import os
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import TypeVar

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client import Transport
from mcp.client.streamable_http import streamable_http_client
from mcp_types import Implementation
from pydantic import JsonValue

from stepwell.connectors.guard import Guard, cause_of
from stepwell.connectors.mcp.credentials import redact
from stepwell.connectors.mcp.records import ListedTool, Program, Remote, Server
from stepwell.connectors.mcp.results import Outcome, listed, outcome
from stepwell.errors import Invalid, StepwellError, Unavailable

T = TypeVar("T")

CONNECT_SECONDS = {"http": 5.0, "stdio": 10.0}
MAX_TOOLS = 300
STDERR_BYTES = 600


class Session:
    def __init__(self, server: Server, credentials: Mapping[str, str], guard: Guard) -> None:
        self._server = server
        self._credentials = credentials
        self._guard = guard
        self._redact = partial(redact, credentials=credentials)
        self._clue = ""
        """The last HTTP error or the end of stderr, both of which the SDK's errors leave out."""

    async def tools(self, patience: float) -> list[ListedTool]:
        async def list_all(client: Client) -> list[ListedTool]:
            tools: dict[str, ListedTool] = {}
            cursor = None
            while True:
                page = await client.list_tools(cursor=cursor)
                tools |= {tool.name: listed(tool) for tool in page.tools}
                if len(tools) > MAX_TOOLS:
                    raise Invalid(f"The server has over {MAX_TOOLS} tools, which is the limit.")
                if not (cursor := page.next_cursor):
                    return list(tools.values())

        return await self._use(list_all, patience, patience)

    async def call(
        self,
        tool: str,
        arguments: dict[str, JsonValue],
        seconds: float,
        log: Callable[[str], None] | None = None,
    ) -> Outcome:
        async def progressed(progress: float, total: float | None, message: str | None) -> None:
            if log and message:
                log(self._redact(message)[:500] + "\n")

        async def call_once(client: Client) -> Outcome:
            result = await client.call_tool(tool, arguments, progress_callback=progressed)
            return outcome(result, self._redact)

        patience = CONNECT_SECONDS[self._server.connection.transport]
        return await self._use(call_once, patience, seconds)

    async def _use(
        self, work: Callable[[Client], Awaitable[T]], patience: float, seconds: float
    ) -> T:
        results: list[T] = []
        connected, fault = False, None
        try:
            with anyio.move_on_after(patience) as limit:
                async with self._client() as client:
                    connected, self._clue = True, ""
                    limit.deadline = anyio.current_time() + seconds
                    results.append(await work(client))
        except Exception as error:
            fault = _first(error)
        # A result stands even if saying goodbye failed.
        if results:
            return results[0]
        if isinstance(fault, StepwellError):
            raise fault
        cause = _cause(fault) if fault else f"no answer in {seconds if connected else patience:g} s"
        verb = "didn't finish" if connected else "can't be reached"
        message = f"The MCP server {self._server.name} {verb}: {cause}. {self._clue}"
        raise Unavailable(self._redact(message).strip())

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[Client]:
        async with AsyncExitStack() as stack:
            connection = self._server.connection
            if isinstance(connection, Remote):
                transport = await self._over_http(connection, stack)
            else:
                transport = self._over_stdio(connection, stack)
            us = Implementation(name="stepwell", version="1")
            client = Client(transport, client_info=us, cache=None, validate_tool_results=False)
            yield await stack.enter_async_context(client)

    async def _over_http(self, remote: Remote, stack: AsyncExitStack) -> Transport:
        async def note(reply: httpx2.Response) -> None:
            if reply.request.method == "POST" and reply.is_error:
                self._clue = _advice(reply.status_code)

        trusted = remote.url if self._server.trusted else ""
        http = self._guard.client(timeout=None, headers=self._credentials, trusted=trusted)
        http.event_hooks["response"].append(note)
        return streamable_http_client(remote.url, http_client=await stack.enter_async_context(http))

    def _over_stdio(self, program: Program, stack: AsyncExitStack) -> Transport:
        """The SDK passes on only HOME, LOGNAME, PATH, SHELL, TERM and USER of our environment."""
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        stderr = stack.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115

        @stack.callback
        def keep_last_words() -> None:
            start = max(0, os.fstat(stderr.fileno()).st_size - 20 * STDERR_BYTES)
            tail = os.pread(stderr.fileno(), 20 * STDERR_BYTES, start).decode(errors="replace")
            # Secrets are hidden before the cut, which could otherwise leave half of one.
            if words := self._redact(tail).strip()[-STDERR_BYTES:]:
                self._clue = f"It printed: {words}"

        parameters = StdioServerParameters(
            command=program.command,
            args=list(program.args),
            env=dict(self._credentials),
            cwd=folder,
        )
        return stdio_client(parameters, errlog=stderr)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _cause(error: BaseException) -> str:
    if isinstance(error, FileNotFoundError):
        return f"there is no program named {error.filename}"
    return error.message[:1000].rstrip(".") if isinstance(error, MCPError) else cause_of(error)


def _advice(status: int) -> str:
    if status in (401, 403):
        return f"It answered {status}: check its credentials."
    if status in (404, 405):
        return f"It answered {status}: give its Streamable HTTP address, which often ends in /mcp."
    return f"It answered {status}."
