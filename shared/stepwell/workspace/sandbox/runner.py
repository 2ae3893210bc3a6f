"""Runs code for a conversation: brings the files, runs it, and saves what it changed."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from stepwell.accounts.access import Right
from stepwell.accounts.users import User
from stepwell.errors import Forbidden, StepwellError
from stepwell.services.records import Value
from stepwell.services.table import Table
from stepwell.tasks.conversation import Conversation
from stepwell.tasks.permissions import load_rules
from stepwell.tasks.spec import Permission, Spec
from stepwell.tasks.turn import Turn
from stepwell.workspace.files.folders import FolderAccess, Mounts
from stepwell.workspace.sandbox.port import Sandboxes
from stepwell.workspace.sandbox.sandbox import Cause, Ending, Lost, Sandbox
from stepwell.workspace.sandbox.supplies import Supply
from stepwell.workspace.sandbox.sync import Sync

EXEC = "exec"
SWITCHED_OFF = "Code can't run, because the `exec` tool is switched off."
SAVING_AFTER_A_STOP_SECONDS = 5

STOPPED: dict[Cause, str] = {
    "time": "Stopped at its time limit.",
    "memory": "Stopped: it used more memory than the sandbox has.",
    "processes": "Stopped: it started too many processes.",
    "files": "Stopped: it made too many files.",
    "output": "Stopped: it printed too much. Write large output to a file.",
    "interrupt": "Interrupted.",
    "crash": "The kernel died.",
}


@dataclass(frozen=True)
class Scope:
    """A conversation in which someone may run code."""

    conversation: Conversation
    mounts: Mounts
    spec: Spec | None = None


class Outcome(Value):
    ok: bool
    exit_code: int | None
    stopped: str | None
    """Why it didn't run to its end."""
    saved: tuple[str, ...]
    notes: tuple[str, ...]


class Runner:
    def __init__(
        self, table: Table, access: FolderAccess, sandboxes: Sandboxes, supplies: Sequence[Supply]
    ) -> None:
        self._table = table
        self._access = access
        self._sandboxes = sandboxes
        self._supplies = supplies

    async def permissions(self, spec: Spec | None) -> set[Permission | None]:
        """What admins and the expert say of `exec`. It holds for every way to run code."""
        admins = (await load_rules(self._table)).overrides.get(EXEC)
        return {admins, spec.permissions.get(EXEC) if spec else None}

    async def why_off(self) -> str | None:
        if "deny" in await self.permissions(None):
            return SWITCHED_OFF
        return await self._sandboxes.why_off()

    async def scope_for(self, user: User, conversation_id: str) -> Scope:
        conversation = await self._access.conversation(user, conversation_id, Right.WRITE)
        if "deny" in await self.permissions(None):
            raise Forbidden(SWITCHED_OFF)
        return Scope(conversation, await self._access.mounts(user, conversation, Right.WRITE))

    async def scope_of(self, turn: Turn) -> Scope:
        conversation = await self._access.conversation(turn.user, turn.conversation_id, Right.WRITE)
        return Scope(conversation, await self._access.mounts_of(turn, Right.WRITE), turn.spec)

    async def open_sandbox(self, user: User, conversation_id: str) -> Sandbox | None:
        """The conversation's sandbox, if it has one now."""
        await self._access.conversation(user, conversation_id, Right.WRITE)
        return await self._sandboxes.find(conversation_id)

    async def run(self, scope: Scope, work: Callable[[Sandbox], Awaitable[Ending]]) -> Outcome:
        try:
            sandbox, sync = await self._ready(scope)
        except Lost:  # It closed just now, and nothing has run yet.
            sandbox, sync = await self._ready(scope)
        try:
            ending = await work(sandbox)
        except asyncio.CancelledError:
            # What this leaves unsaved is found again after the next command.
            with suppress(StepwellError, TimeoutError):
                await asyncio.wait_for(sync.save(), SAVING_AFTER_A_STOP_SECONDS)
            raise
        await sync.save()
        return Outcome(
            ok=ending.exit_code == 0 and ending.cause is None,
            exit_code=None if ending.cause else ending.exit_code,
            stopped=STOPPED[ending.cause] if ending.cause else None,
            saved=tuple(sorted(sync.saved)),
            notes=tuple(sync.notes),
        )

    async def _ready(self, scope: Scope) -> tuple[Sandbox, Sync]:
        sandbox = await self._sandboxes.open(scope.conversation.id)
        bundles = [b for ask in self._supplies for b in await ask(scope.conversation, scope.spec)]
        sync = Sync(sandbox, scope.mounts, bundles)
        await sync.bring()
        return sandbox, sync
