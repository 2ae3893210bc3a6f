"""The agent's hands on the board. It acts with the rights of whoever sent the message."""

import asyncio
from datetime import date
from typing import TypeVar

from pydantic import BaseModel, Field

from stepwell.accounts.access import Right
from stepwell.accounts.users import Users
from stepwell.models.tokens import clip
from stepwell.projects.board import Board, ItemChange
from stepwell.projects.projects import Projects
from stepwell.projects.records import ItemNotes, ItemStatus, ItemTitle, WorkItem
from stepwell.tasks.tools import Call, Tool, ToolError
from stepwell.tasks.turn import Turn

A = TypeVar("A", bound=BaseModel)

LISTED = 50
NOTES_TOKENS = 60


class Selection(BaseModel):
    status: ItemStatus | None = None
    number: int | None = Field(default=None, description="Show only this one, with all its notes.")
    after: int = Field(default=0, description="Show only higher numbers.")


class Details(BaseModel):
    notes: ItemNotes | None = None
    status: ItemStatus | None = None
    assignee: str | None = Field(default=None, description="A member's name, or empty for nobody.")
    due_on: date | None = None


class NewItem(Details):
    title: ItemTitle


class ItemUpdate(Details):
    number: int
    title: ItemTitle | None = None


class BoardTool(Tool[A]):
    def __init__(self, board: Board, projects: Projects, users: Users) -> None:
        self._board = board
        self._projects = projects
        self._users = users

    def offered(self, turn: Turn) -> bool:
        return turn.spec.project_id is not None

    async def _members(self, turn: Turn) -> tuple[str, dict[str, str]]:
        """The project's id, and its members' names by their ids."""
        project = await self._projects.open(turn.user, turn.spec.project_id or "", Right.READ)
        if not project.access.admits(turn.audience):
            raise ToolError("This conversation has left the project, so its board is closed.")
        members = await asyncio.gather(*map(self._users.get, project.roles))
        return project.id, {member.id: member.name for member in members}


class ListWorkItems(BoardTool[Selection]):
    """List the work items on the project's board."""

    name = "list_work_items"
    arguments = Selection
    read_only = True

    async def run(self, call: Call, args: Selection) -> str:
        project_id, names = await self._members(call.turn)
        found = [
            item
            for item in await self._board.all(call.turn.user, project_id)
            if args.status in (None, item.status)
            and args.number in (None, item.number)
            and item.number > args.after
        ]
        lines = [f"Work items: {len(found)}. Members: {', '.join(names.values())}."]
        lines += [_line(item, names, whole=len(found) == 1) for item in found[:LISTED]]
        if found[LISTED:]:
            lines.append(f"That is not all. Call again with after={found[LISTED - 1].number}.")
        return "\n".join(lines)


class AddWorkItem(BoardTool[NewItem]):
    """Add a work item to the project's board."""

    name = "add_work_item"
    arguments = NewItem

    async def run(self, call: Call, args: NewItem) -> str:
        turn = call.turn
        project_id, names = await self._members(turn)
        fields = _change_of(args, names)
        item = await self._board.add(turn.user, project_id, fields, turn.conversation_id)
        return f"Added {_line(item, names)}"


class UpdateWorkItem(BoardTool[ItemUpdate]):
    """Move or change a work item. What you leave out stays, and new notes replace the old."""

    name = "update_work_item"
    arguments = ItemUpdate
    repeatable = True

    async def run(self, call: Call, args: ItemUpdate) -> str:
        turn = call.turn
        project_id, names = await self._members(turn)
        item = await self._board.change(
            turn.user, project_id, args.number, _change_of(args, names), turn.conversation_id
        )
        return f"Updated {_line(item, names)}"


def _change_of(args: Details, names: dict[str, str]) -> ItemChange:
    # Some models send null for every field that they mean to leave alone.
    change = ItemChange(**args.model_dump(exclude_none=True, exclude={"number", "assignee"}))
    if args.assignee is not None:
        change.assignee_id = _member_called(args.assignee, names) if args.assignee else None
    return change


def _member_called(name: str, names: dict[str, str]) -> str:
    matches = [user_id for user_id, known in names.items() if known.casefold() == name.casefold()]
    if len(matches) != 1:
        fault = "Several members have" if matches else "No member has"
        raise ToolError(f"{fault} that name. The members are: {', '.join(names.values())}.")
    return matches[0]


def _line(item: WorkItem, names: dict[str, str], *, whole: bool = False) -> str:
    facts: list[str] = [item.status]
    if item.assignee_id in names:
        facts.append(f"assigned to {names[item.assignee_id]}")
    if item.due_on:
        facts.append(f"due {item.due_on}")
    facts.append(f"changed {item.updated_at:%Y-%m-%d}")
    notes = " ".join(item.notes.split())
    if not whole and (start := clip(notes, NOTES_TOKENS)) != notes:
        notes = f"{start}…"
    return f"#{item.number} {' '.join(item.title.split())} ({'; '.join(facts)}) {notes}".strip()
