"""Servers' tools, as the agent is offered them."""

import mimetypes
from functools import cached_property

from pydantic import JsonValue, RootModel, ValidationError

from stepwell.accounts.access import Right
from stepwell.connectors.mcp.records import PREFIX
from stepwell.connectors.mcp.servers import Offered, Servers
from stepwell.errors import Unavailable
from stepwell.models.messages import ToolSchema
from stepwell.services.records import derived_id
from stepwell.tasks.tools import Call, Tool, ToolError
from stepwell.tasks.turn import Turn
from stepwell.workspace.files.folders import Folders
from stepwell.workspace.files.records import AGENT

MAX_OFFERED = 100
"""Providers take 128 tools at most, and Stepwell has its own."""
REMEMBERED_TASKS = 32
SECONDS_AROUND_A_CALL = 20
"""For connecting and closing, so that the session's own message about time comes first."""


class Arguments(RootModel[dict[str, JsonValue]]):
    """The server checks them against its schema."""


class McpTool(Tool[Arguments]):
    """A server's word that a tool only reads isn't trusted, so none is ever run twice."""

    arguments = Arguments

    def __init__(self, offered: Offered, servers: Servers, folders: Folders) -> None:
        self._offered = offered
        self._servers = servers
        self._folders = folders
        self.name = offered.name
        self.permission = offered.server.permission(offered.tool.name)
        self.timeout = offered.server.timeout + SECONDS_AROUND_A_CALL

    @cached_property
    def schema(self) -> ToolSchema:
        tool = self._offered.tool
        return ToolSchema(name=self.name, description=tool.description, parameters=tool.parameters)

    def parse(self, text: str) -> Arguments:
        try:
            return Arguments.model_validate_json(text.strip() or "{}")
        except ValidationError:
            raise ToolError("Bad arguments. Call again with one JSON object.") from None

    async def reason_to_ask(self, turn: Turn, args: Arguments) -> str | None:
        """Only the server's owner can waive this. An expert's permissions can't."""
        asks = self.permission == "ask"
        return f"This sends data to the MCP server {self._offered.server.name}." if asks else None

    async def run(self, call: Call, args: Arguments) -> str:
        # An approval can take days, and the tool may have been switched off meanwhile.
        held = await self._servers.open(call.turn.user, self._offered.server.id, Right.READ)
        server, name = held.server, self._offered.tool.name
        if all(tool.name != name for tool in server.tools_on):
            raise ToolError(f"{self.name} has been switched off. Go on without it.")
        session = await self._servers.session(server)
        try:
            outcome = await session.call(name, args.root, server.timeout, call.log)
        except Unavailable as error:
            raise ToolError(f"{error}\nTell the user, and go on without it.") from None
        if not outcome.ok:
            raise ToolError(outcome.text or "The tool failed, and gave no reason.")

        lines = [outcome.text]
        folder = self._folders.of_conversation(call.turn.conversation_id)
        for number, enclosure in enumerate(outcome.enclosures, 1):
            suffix = mimetypes.guess_extension(enclosure.media_type) or ".bin"
            path = f"mcp/{server.name}-{derived_id(call.idempotency_key)[:8]}-{number}{suffix}"
            await folder.write(path, enclosure.content, AGENT)
            lines.append(f"It returned a file, which is saved as {path}.")
        return "\n".join(filter(None, lines))


class McpTools:
    """A tool source. It reads the stored lists once for each task."""

    def __init__(self, servers: Servers, folders: Folders) -> None:
        self._servers = servers
        self._folders = folders
        self._by_task: dict[tuple[str, bool], list[McpTool]] = {}

    async def __call__(self, turn: Turn) -> list[McpTool]:
        chosen = turn.spec.tools
        wanted = not turn.profile.small if chosen is None else _names_any(chosen)
        if not wanted:
            return []
        # What a personal server returns is its owner's alone, as personal memory is.
        personal = turn.audience.members == (turn.user.id,) and not turn.audience.everyone
        key = turn.task_id, personal
        if key not in self._by_task:
            offered = await self._servers.offered_to(turn.user.id, personal=personal)
            offered = [each for each in offered if chosen is None or each.name in chosen]
            if len(self._by_task) >= REMEMBERED_TASKS:
                del self._by_task[next(iter(self._by_task))]
            self._by_task[key] = [
                McpTool(each, self._servers, self._folders) for each in offered[:MAX_OFFERED]
            ]
        return self._by_task[key]


def _names_any(chosen: tuple[str, ...]) -> bool:
    return any(name.startswith(PREFIX) for name in chosen)
