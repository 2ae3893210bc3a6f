"""Making, finding, changing and deleting conversations."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from stepwell.accounts.access import Access, Right, require
from stepwell.accounts.users import User, Users
from stepwell.errors import Invalid
from stepwell.services.records import Page, now
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Delete, Put, Write
from stepwell.tasks import conversation as records
from stepwell.tasks import task as task_records
from stepwell.tasks.conversation import Conversation, Question, Seat
from stepwell.tasks.registry import Registry
from stepwell.tasks.spec import Attachments
from stepwell.tasks.task import LEASE, Task

MAX_MEMBERS = 40
"""Every member's seat moves in the transaction that sends a message."""
PAGE = 50


class Exchange(NamedTuple):
    question: Question
    task: Task


class Exchanges(NamedTuple):
    items: list[Exchange]
    next: str | None


class Conversations:
    def __init__(self, table: Table, users: Users, registry: Registry) -> None:
        self._table = table
        self._users = users
        self._registry = registry

    async def create(self, user: User, title: str, attachments: Attachments) -> Conversation:
        conversation = Conversation(
            access=Access(owner=user.id), title=title, attachments=attachments
        )
        await self._check_attachments(conversation)
        await self._table.write(*storing(conversation))
        return conversation

    async def open(self, user: User, conversation_id: str, right: Right) -> Conversation:
        found = await self._table.get(Conversation, Conversation.at(conversation_id))
        return require(user, right, None if found and found.erase_at else found, "conversation")

    async def page(self, user: User, cursor: str | None) -> Page[Conversation]:
        """The user's conversations, the most recently used first."""
        seats = await self._table.listed(
            Seat, f"conversations#{user.id}", cursor=cursor, limit=PAGE, reverse=True
        )
        visible = await self._visible(user, [seat.conversation_id for seat in seats.items])
        return Page(items=list(visible.values()), next=seats.next)

    async def change(
        self, user: User, conversation_id: str, edit: Callable[[Conversation], None]
    ) -> Conversation:
        async def attempt() -> Conversation:
            conversation = await self.open(user, conversation_id, Right.OWN)
            before = conversation.model_copy()
            edit(conversation)
            if conversation.access != before.access:
                await self._check_members(conversation.access)
            if (conversation.access, conversation.attachments) != (
                before.access,
                before.attachments,
            ):
                await self._check_attachments(conversation)
            left = [s for s in before.seats() if s.user_id not in conversation.access.members]
            await self._table.write(*storing(conversation), *(Delete(seat.key) for seat in left))
            return conversation

        return await until_accepted(attempt)

    async def exchanges(
        self, conversation: Conversation, cursor: str | None, *, newest_first: bool
    ) -> Exchanges:
        partition = records.partition(conversation.id)
        page = await self._table.page(
            Question, partition, "question#", cursor=cursor, limit=PAGE, reverse=newest_first
        )
        shown = [question for question in page.items if conversation.shows(question.position)]
        return Exchanges(await self._with_tasks(shown), page.next)

    async def asked_by(self, user: User, cursor: str | None) -> Exchanges:
        """The user's own turns in all conversations, newest first."""
        page = await self._table.listed(
            Question, f"questions#{user.id}", cursor=cursor, limit=PAGE, reverse=True
        )
        visible = await self._visible(user, [question.conversation_id for question in page.items])
        shown = [question for question in page.items if question.conversation_id in visible]
        return Exchanges(await self._with_tasks(shown), page.next)

    async def delete(self, user: User, conversation_id: str) -> Conversation:
        """Hides the conversation at once. `erase` follows, when no worker can still write to it."""

        async def attempt() -> Conversation:
            conversation = await self.open(user, conversation_id, Right.OWN)
            conversation.erase_at = now() + LEASE
            unseat = [Delete(seat.key) for seat in conversation.seats()]
            await self._table.write(Put(conversation), *unseat)
            return conversation

        return await until_accepted(attempt)

    async def erase(self, conversation_id: str, by: datetime) -> None:
        key = Conversation.at(conversation_id)
        conversation = await self._table.get(Conversation, key)
        if conversation is None or conversation.erase_at is None or conversation.erase_at > by:
            return
        async for question in self._table.each(Question, key.partition, "question#"):
            await self._table.erase(task_records.partition(question.task_id))
            await self._table.write(Delete(question))
        for erase in self._registry.erasers:
            await erase(conversation_id)
        await self._table.erase(key.partition, keep=key)
        await self._table.write(Delete(conversation))

    async def _visible(self, user: User, ids: Sequence[str]) -> dict[str, Conversation]:
        found = await self._table.get_many(Conversation, map(Conversation.at, ids))
        return {c.id: c for c in found.values() if c.access.right_of(user.id) and not c.erase_at}

    async def _with_tasks(self, questions: Sequence[Question]) -> list[Exchange]:
        tasks = await self._table.get_many(Task, (Task.at(q.task_id) for q in questions))
        return [Exchange(q, task) for q in questions if (task := tasks.get(Task.at(q.task_id)))]

    async def _check_members(self, access: Access) -> None:
        if len(access.members) > MAX_MEMBERS:
            raise Invalid(f"A conversation can have at most {MAX_MEMBERS} members.")
        for member in access.members:
            await self._users.get(member)

    async def _check_attachments(self, conversation: Conversation) -> None:
        for check in self._registry.attachment_checks:
            await check(conversation.access, conversation.attachments)


def storing(conversation: Conversation) -> list[Write]:
    """The writes that store a conversation, and keep its place in its members' lists."""
    return [Put(conversation), *(Put(seat, overwrite=True) for seat in conversation.seats())]
