"""Where sandboxes come from. Each conversation has one at most, named by its id."""

from typing import Protocol

from stepwell.errors import Unavailable
from stepwell.workspace.sandbox.sandbox import Sandbox


class Sandboxes(Protocol):
    async def why_off(self) -> str | None:
        """Why no code can run, and how to change that. `None` if it can."""

    async def open(self, name: str) -> Sandbox:
        """The sandbox of this name, started if need be. One that lies idle closes by itself."""

    async def find(self, name: str) -> Sandbox | None:
        """The same, if it is open."""


class NoSandboxes:
    REASON = (
        "Code can't run, because this deployment has no sandbox. An admin can add one by "
        "deploying with the parameter SandboxZone."
    )

    async def why_off(self) -> str:
        return self.REASON

    async def open(self, name: str) -> Sandbox:
        raise Unavailable(self.REASON)

    async def find(self, name: str) -> None:
        return None
