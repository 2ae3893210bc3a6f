"""A project's work items. People and the agent change them through the same checks."""

from datetime import date

from pydantic import BaseModel, ConfigDict

from stepwell.accounts.access import Right
from stepwell.accounts.users import User
from stepwell.errors import Invalid, NotFound
from stepwell.projects.projects import Projects
from stepwell.projects.records import (
    ItemNotes,
    ItemStatus,
    ItemTitle,
    Numbering,
    Project,
    WorkItem,
    partition,
)
from stepwell.services.records import Page, now
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Delete, Put, Unchanged


class ItemChange(BaseModel):
    """Only the fields that are sent are set. A null clears the assignee or the date."""

    model_config = ConfigDict(extra="forbid")

    title: ItemTitle | None = None
    notes: ItemNotes | None = None
    status: ItemStatus | None = None
    assignee_id: str | None = None
    due_on: date | None = None


class Board:
    def __init__(self, table: Table, projects: Projects) -> None:
        self._table = table
        self._projects = projects

    async def page(self, user: User, project_id: str, cursor: str | None) -> Page[WorkItem]:
        await self._projects.open(user, project_id, Right.READ)
        return await self._table.page(WorkItem, partition(project_id), "item#", cursor=cursor)

    async def all(self, user: User, project_id: str) -> list[WorkItem]:
        await self._projects.open(user, project_id, Right.READ)
        return await self._table.all(WorkItem, partition(project_id), "item#")

    async def add(
        self, user: User, project_id: str, fields: ItemChange, conversation_id: str | None = None
    ) -> WorkItem:
        async def attempt() -> WorkItem:
            project = await self._projects.open(user, project_id, Right.WRITE)
            if not fields.title:
                raise Invalid("A work item needs a title.")
            blank = Numbering(project_id=project_id)
            numbering = await self._table.get(Numbering, blank.key) or blank
            numbering.last += 1
            item = WorkItem(
                project_id=project_id, number=numbering.last, title=fields.title, updated_by=user.id
            )
            _apply(fields, item, project, user, conversation_id)
            await self._table.write(Put(item), Put(numbering), Unchanged(project))
            return item

        return await until_accepted(attempt)

    async def change(
        self,
        user: User,
        project_id: str,
        number: int,
        fields: ItemChange,
        conversation_id: str | None = None,
    ) -> WorkItem:
        async def attempt() -> WorkItem:
            project = await self._projects.open(user, project_id, Right.WRITE)
            item = await self._item(project_id, number)
            _apply(fields, item, project, user, conversation_id)
            await self._table.write(Put(item))
            return item

        return await until_accepted(attempt)

    async def delete(self, user: User, project_id: str, number: int) -> None:
        await self._projects.open(user, project_id, Right.WRITE)
        await self._table.write(Delete((await self._item(project_id, number)).key))

    async def _item(self, project_id: str, number: int) -> WorkItem:
        item = await self._table.get(WorkItem, WorkItem.at(project_id, number))
        if item is None:
            raise NotFound("work item")
        return item


def _apply(
    fields: ItemChange, item: WorkItem, project: Project, user: User, conversation_id: str | None
) -> None:
    if fields.assignee_id not in (None, item.assignee_id, *project.roles):
        raise NotFound("member of this project")
    for name, value in fields.model_dump(exclude_unset=True).items():
        if value is not None or name in ("assignee_id", "due_on"):
            setattr(item, name, value)
    item.updated_by, item.updated_at, item.conversation_id = user.id, now(), conversation_id
