"""Finds the folder of a conversation or of a project, and checks who may use it."""

from contextlib import suppress
from datetime import datetime
from typing import Literal

from stepwell.accounts.access import Right, require
from stepwell.accounts.users import User
from stepwell.errors import NotFound
from stepwell.services.blobs import Blobs
from stepwell.services.table import Table
from stepwell.tasks.conversations import Conversations
from stepwell.tasks.registry import Registry
from stepwell.workspace.files.folder import Folder
from stepwell.workspace.files.records import Place, Trashed

Holder = Literal["conversations", "projects"]


class Folders:
    def __init__(self, table: Table, blobs: Blobs) -> None:
        self._table = table
        self._blobs = blobs

    def of_conversation(self, conversation_id: str) -> Folder:
        return Folder(self._table, self._blobs, f"conversation-{conversation_id}")

    def of_project(self, project_id: str) -> Folder:
        return Folder(self._table, self._blobs, f"project-{project_id}")

    async def purge_due(self, work_id: str, by: datetime) -> None:
        folder_id, _, file_id = work_id.partition("/")
        trashed = await self._table.get(Trashed, Place(folder_id).trashed(file_id))
        if trashed and trashed.purge_at <= by:
            with suppress(NotFound):
                await Folder(self._table, self._blobs, folder_id).purge(file_id)


class FolderAccess:
    def __init__(self, folders: Folders, conversations: Conversations, registry: Registry) -> None:
        self._folders = folders
        self._conversations = conversations
        self._registry = registry

    async def open(self, user: User, holder: Holder, holder_id: str, right: Right) -> Folder:
        if holder == "conversations":
            conversation = await self._conversations.open(user, holder_id, right)
            return self._folders.of_conversation(conversation.id)
        find = self._registry.project_access
        require(user, right, await find(holder_id) if find else None, "project")
        return self._folders.of_project(holder_id)
