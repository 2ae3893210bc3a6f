"""The workspace feature."""

from functools import cached_property

from stepwell.tasks.registry import DueHandler, Registry
from stepwell.wiring.feature import Feature
from stepwell.workspace.files.folders import FolderAccess, Folders
from stepwell.workspace.files.records import TRASH_DUE
from stepwell.workspace.sandbox.supplies import Supply


class WorkspaceFeature(Feature):
    @cached_property
    def folders(self) -> Folders:
        return Folders(self.core.table, self.core.blobs)

    @cached_property
    def access(self) -> FolderAccess:
        return FolderAccess(self.folders, self.app.conversations, self.app.registry)

    @cached_property
    def supplies(self) -> list[Supply]:
        """Features above this one add to it when they register."""
        return []

    @property
    def due_handlers(self) -> dict[str, DueHandler]:
        return {TRASH_DUE: self.folders.purge_due}

    def register(self, registry: Registry) -> None:
        registry.erasers.append(self._erase)

    async def _erase(self, conversation_id: str) -> None:
        await self.folders.of_conversation(conversation_id).erase()
