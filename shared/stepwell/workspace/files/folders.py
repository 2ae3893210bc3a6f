"""Finds the folder of a conversation or of a project, and checks who may use it."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from stepwell.accounts.access import Right, require
from stepwell.accounts.users import User
from stepwell.errors import Forbidden, Invalid, NotFound
from stepwell.services.blobs import Blobs
from stepwell.services.table import Table
from stepwell.tasks.conversation import Conversation
from stepwell.tasks.registry import ProjectAccess
from stepwell.tasks.turn import Turn
from stepwell.workspace.files.folder import Folder
from stepwell.workspace.files.paths import PROJECT, normal
from stepwell.workspace.files.records import Place, Trashed

Holder = Literal["conversations", "projects"]

OF_PROJECT = "project-"


class Folders:
    def __init__(self, table: Table, blobs: Blobs) -> None:
        self._table = table
        self._blobs = blobs

    def of_conversation(self, conversation_id: str) -> Folder:
        return Folder(self._table, self._blobs, f"conversation-{conversation_id}")

    def of_project(self, project_id: str) -> Folder:
        return Folder(self._table, self._blobs, OF_PROJECT + project_id)

    async def purge_due(self, work_id: str, by: datetime) -> None:
        folder_id, _, file_id = work_id.partition("/")
        trashed = await self._table.get(Trashed, Place(folder_id).trashed(file_id))
        if trashed and trashed.purge_at <= by:
            with suppress(NotFound):
                await Folder(self._table, self._blobs, folder_id).purge(file_id)


@dataclass(frozen=True)
class Mounts:
    """The folders that a conversation sees as one tree: its own, and its project's inside that."""

    own: Folder
    project: Folder | None

    @property
    def by_prefix(self) -> dict[str, Folder]:
        return {"": self.own} | ({f"{PROJECT}/": self.project} if self.project else {})

    def locate(self, text: str) -> tuple[Folder, str]:
        first, _, rest = text.removeprefix("./").partition("/")
        if first != PROJECT:
            return self.own, normal(text)
        if self.project is None:
            raise Invalid("There is no project folder that can be used for this here.")
        return self.project, normal(rest)


class FolderAccess:
    def __init__(
        self,
        folders: Folders,
        find_conversation: Callable[[str], Awaitable[Conversation | None]],
        find_project: ProjectAccess,
    ) -> None:
        self._folders = folders
        self._find_conversation = find_conversation
        self._find_project = find_project

    async def open(self, user: User, holder: Holder, holder_id: str, right: Right) -> Folder:
        if holder == "conversations":
            await self.conversation(user, holder_id, right)
            return self._folders.of_conversation(holder_id)
        require(user, right, await self._find_project(holder_id), "project")
        return self._folders.of_project(holder_id)

    async def conversation(self, user: User, conversation_id: str, right: Right) -> Conversation:
        return require(user, right, await self._find_conversation(conversation_id), "conversation")

    async def mounts(self, user: User, conversation: Conversation, right: Right) -> Mounts:
        """For a conversation that the user has opened with this right."""
        return await self._mounts(user, conversation.id, conversation.project_id, right)

    async def mounts_of(self, turn: Turn, right: Right) -> Mounts:
        """A task with no effects may read its project's folder, and change only its own."""
        shared = turn.spec.project_id if turn.spec.effects or right is Right.READ else None
        return await self._mounts(turn.user, turn.conversation_id, shared, right)

    async def locate(self, turn: Turn, text: str, right: Right) -> tuple[Folder, str]:
        """The folder that a tool's path leads to, and the path inside it."""
        if text.removeprefix("./").startswith(PROJECT):
            return (await self.mounts_of(turn, right)).locate(text)
        return self._folders.of_conversation(turn.conversation_id), normal(text)

    async def _mounts(
        self, user: User, conversation_id: str, project_id: str | None, right: Right
    ) -> Mounts:
        own = self._folders.of_conversation(conversation_id)
        if project_id:
            with suppress(NotFound, Forbidden):
                return Mounts(own, await self.open(user, "projects", project_id, right))
        return Mounts(own, None)
