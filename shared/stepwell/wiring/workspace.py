"""The workspace feature."""

from functools import cached_property

from stepwell.accounts.access import Access
from stepwell.tasks.conversation import Conversation
from stepwell.tasks.registry import DueHandler, Registry
from stepwell.wiring.feature import Feature
from stepwell.workspace import feature
from stepwell.workspace.files.folders import FolderAccess, Folders
from stepwell.workspace.files.records import TRASH_DUE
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

    @property
    def due_handlers(self) -> dict[str, DueHandler]:
        return {TRASH_DUE: self.folders.purge_due}

    def register(self, registry: Registry) -> None:
        feature.register(registry, self.access)
        registry.erasers.append(self._erase)

    # These two look their answer up late, since the registry is made of this feature's tools.

    async def _conversation(self, conversation_id: str) -> Conversation | None:
        return await self.app.conversations.load(conversation_id)

    async def _project(self, project_id: str) -> Access | None:
        find = self.app.registry.project_access
        return await find(project_id) if find else None

    async def _erase(self, conversation_id: str) -> None:
        await self.folders.of_conversation(conversation_id).erase()
