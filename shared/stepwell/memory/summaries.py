"""The summaries that stand in for the older turns of a user's long conversations."""

import asyncio
from contextlib import suppress

from stepwell.accounts.access import Right
from stepwell.accounts.users import User
from stepwell.errors import NotFound
from stepwell.services.records import Page, Value
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Delete, Put
from stepwell.tasks.conversation import Conversation, Summary, partition
from stepwell.tasks.conversations import Conversations


class ConversationSummary(Value):
    conversation_id: str
    title: str
    text: str


class Summaries:
    """A forgotten summary is written again from the messages, if a later turn needs one."""

    def __init__(self, table: Table, conversations: Conversations) -> None:
        self._table = table
        self._conversations = conversations

    async def page(self, user: User, cursor: str | None) -> Page[ConversationSummary]:
        """Of the conversations that the user owns. A page may be empty and have a next."""
        page = await self._conversations.page(user, cursor)
        long = [each for each in page.items if each.access.owner == user.id and each.turns > 1]
        found = [
            ConversationSummary(conversation_id=each.id, title=each.title, text=summary.text)
            for each, summary in zip(
                long, await asyncio.gather(*map(self._used, long)), strict=True
            )
            if summary
        ]
        return Page(items=found, next=page.next)

    async def all(self, user: User) -> list[ConversationSummary]:
        page = await self.page(user, None)
        found = page.items
        while page.next:
            page = await self.page(user, page.next)
            found += page.items
        return found

    async def rewrite(self, user: User, conversation_id: str, text: str) -> None:
        conversation = await self._conversations.open(user, conversation_id, Right.OWN)

        async def attempt() -> None:
            if (summary := await self._used(conversation)) is None:
                raise NotFound("summary")
            summary.text = text
            await self._table.write(Put(summary))

        await until_accepted(attempt)

    async def forget(self, user: User, conversation_id: str) -> None:
        conversation = await self._conversations.open(user, conversation_id, Right.OWN)
        for summary in await self._stored(conversation):
            await self._table.write(Delete(summary.key))

    async def clear(self, user: User) -> None:
        for summary in await self.all(user):
            with suppress(NotFound):
                await self.forget(user, summary.conversation_id)

    async def _used(self, conversation: Conversation) -> Summary | None:
        newest_first = reversed(await self._stored(conversation))
        return next((each for each in newest_first if conversation.shows(each.through)), None)

    async def _stored(self, conversation: Conversation) -> list[Summary]:
        return await self._table.all(Summary, partition(conversation.id), "summary#")
