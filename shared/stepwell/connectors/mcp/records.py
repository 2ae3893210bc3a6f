"""MCP servers as they are stored: where each is, and the tools that it last listed."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, JsonValue, StringConstraints

from stepwell.accounts.access import Access
from stepwell.accounts.users import User
from stepwell.services.records import Key, Record, Value, new_id
from stepwell.tasks.spec import Permission

PREFIX = "mcp__"
EVERYONE = "everyone"
"""The holder of the servers that admins share."""

ServerName = Annotated[
    str, StringConstraints(pattern=r"^[a-z0-9]+([_-][a-z0-9]+)*$", max_length=32)
]
"""It has no `__`, so a tool's full name can be read in only one way."""
Seconds = Annotated[int, Field(ge=1, le=600)]
_Word = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=4000)]


class Remote(Value):
    """Streamable HTTP. Its credentials are headers."""

    model_config = ConfigDict(extra="forbid")

    transport: Literal["http"]
    url: str


class Program(Value):
    """A program that speaks MCP on stdio. Its credentials are environment variables."""

    model_config = ConfigDict(extra="forbid")

    transport: Literal["stdio"]
    command: _Word = Field(min_length=1)
    args: tuple[_Word, ...] = Field(default=(), max_length=50)


Connection = Annotated[Remote | Program, Field(discriminator="transport")]


class ListedTool(Value):
    name: str
    description: str
    parameters: dict[str, JsonValue]


class Sealed(Value):
    """Credentials, encrypted. Their names can be shown."""

    names: tuple[str, ...] = ()
    token: str = ""


class Server(Value):
    id: str = Field(default_factory=new_id)
    name: ServerName
    connection: Connection
    credentials: Sealed = Sealed()
    trusted: bool
    """An admin gave the address, so it may be a private one."""
    enabled: bool = True
    timeout: Seconds = 60
    tools: tuple[ListedTool, ...] = ()
    permissions: dict[str, Permission] = Field(default_factory=dict)
    tested_at: datetime | None = None
    problem: str | None = None
    """Why the last test failed."""

    def full_name(self, tool: str) -> str:
        return f"{PREFIX}{self.name}__{tool}"

    def permission(self, tool: str) -> Permission:
        return self.permissions.get(tool, "ask")

    @property
    def tools_on(self) -> list[ListedTool]:
        return [t for t in self.tools if self.enabled and self.permission(t.name) != "deny"]


class Roster(Record):
    """All the servers of one holder, in one record so that a turn gets them in one read."""

    holder: str
    """A user's id, or `EVERYONE`."""
    servers: dict[str, Server] = Field(default_factory=dict)

    @staticmethod
    def at(holder: str) -> Key:
        return Key(f"mcp#{holder}", "servers")

    @property
    def key(self) -> Key:
        return self.at(self.holder)

    @property
    def shared(self) -> bool:
        return self.holder == EVERYONE

    def access_for(self, user: User) -> Access:
        """Shared servers belong to every admin."""
        owner = user.id if self.shared and user.role == "admin" else self.holder
        return Access(owner=owner, everyone=self.shared)
