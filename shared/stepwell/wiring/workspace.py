"""The workspace feature."""

from functools import cached_property, partial

from stepwell.accounts.access import Access
from stepwell.services.interpreter import Interpreter
from stepwell.tasks.conversation import Conversation
from stepwell.tasks.registry import DueHandler, Registry
from stepwell.wiring.feature import Feature
from stepwell.workspace import feature
from stepwell.workspace.files.folders import FolderAccess, Folders
from stepwell.workspace.files.records import TRASH_DUE
from stepwell.workspace.sandbox import agentcore
from stepwell.workspace.sandbox.hosted import HostedSandboxes
from stepwell.workspace.sandbox.limits import KEY_NAME, Limits
from stepwell.workspace.sandbox.port import NoSandboxes, Sandboxes
from stepwell.workspace.sandbox.runner import Runner
from stepwell.workspace.sandbox.supplies import Supply


class WorkspaceFeature(Feature):
    @cached_property
    def folders(self) -> Folders:
        return Folders(self.core.table, self.core.blobs)

    @cached_property
    def access(self) -> FolderAccess:
        return FolderAccess(self.folders, self._conversation, self._project)

    @cached_property
    def supplies(self) -> list[Supply]:
        """Features above this one add to it when they register."""
        return []

    @cached_property
    def sandboxes(self) -> Sandboxes:
        core, settings = self.core, self.core.settings
        if settings.sandbox_host:
            return HostedSandboxes(settings.sandbox_host, partial(core.keyring.get, KEY_NAME))
        if settings.code_interpreter:
            interpreter = Interpreter(core.aws, settings.code_interpreter)
            return agentcore.AgentCoreSandboxes(interpreter, core.table, Limits())
        return NoSandboxes()

    @cached_property
    def runner(self) -> Runner:
        return Runner(self.core.table, self.access, self.sandboxes, self.supplies)

    @property
    def due_handlers(self) -> dict[str, DueHandler]:
        handlers: dict[str, DueHandler] = {TRASH_DUE: self.folders.purge_due}
        if isinstance(self.sandboxes, agentcore.AgentCoreSandboxes):
            handlers[agentcore.DUE_KIND] = self.sandboxes.close_idle
        return handlers

    def register(self, registry: Registry) -> None:
        feature.register(registry, self.access, self.runner)
        registry.erasers.append(self._erase)

    # These two look their answer up late, since the registry is made of this feature's tools.

    async def _conversation(self, conversation_id: str) -> Conversation | None:
        return await self.app.conversations.load(conversation_id)

    async def _project(self, project_id: str) -> Access | None:
        find = self.app.registry.project_access
        return await find(project_id) if find else None

    async def _erase(self, conversation_id: str) -> None:
        if sandbox := await self.sandboxes.find(conversation_id):
            await sandbox.close()
        await self.folders.of_conversation(conversation_id).erase()
