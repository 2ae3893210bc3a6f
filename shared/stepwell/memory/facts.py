"""Keeping, changing and forgetting long-term facts."""

from collections.abc import Sequence
from typing import NamedTuple

from stepwell.errors import Conflict, NotFound
from stepwell.memory.records import Fact, Ledger, Suggestion, partition
from stepwell.services.records import Page, new_id
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Delete, Put, Write

MAX_FACTS = 2_000
USERS_CACHED = 16
PAGE = 100


class Memory(NamedTuple):
    """One user's facts at one moment. Callers share them, so change only copies."""

    ledger: Ledger
    facts: Sequence[Fact]
    """Oldest first."""

    def fact(self, fact_id: str) -> Fact:
        for fact in self.facts:
            if fact.id == fact_id:
                return fact
        raise NotFound("memory")


class Facts:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._cached: dict[str, Memory] = {}

    async def load(self, user_id: str) -> Memory:
        """Costs one read, unless another process has changed this memory."""
        ledger, cached = await self._ledger(user_id), self._cached.get(user_id)
        if not ledger.edition:
            return Memory(ledger, ())
        if cached and cached.ledger.edition == ledger.edition:
            return self._cache(Memory(ledger, cached.facts))
        return self._cache(Memory(ledger, await self._table.all(Fact, partition(user_id), "fact#")))

    async def page(self, user_id: str, cursor: str | None, query: str = "") -> Page[Fact]:
        """Newest first. With a query, those that hold all its words."""
        words = query.casefold().split()
        found = [
            fact
            for fact in reversed((await self.load(user_id)).facts)
            if (not cursor or fact.id < cursor) and all(w in fact.text.casefold() for w in words)
        ]
        return Page(items=found[:PAGE], next=found[PAGE - 1].id if found[PAGE:] else None)

    async def add(self, fact: Fact, *also: Write) -> Fact:
        """Returns the fact as it is held, which is an older one if that says the same."""

        async def attempt() -> Fact:
            memory = await self.load(fact.user_id)
            said = fact.text.casefold()
            if same := next((old for old in memory.facts if old.text.casefold() == said), None):
                await self._table.write(*also)
                return same
            if len(memory.facts) >= MAX_FACTS:
                raise Conflict(f"Memory holds {MAX_FACTS:,} facts at most. Delete some first.")
            await self.store(memory, [fact], *also)
            return fact

        return await until_accepted(attempt)

    async def change(
        self, user_id: str, fact_id: str, text: str | None, pinned: bool | None
    ) -> Fact:
        async def attempt() -> Fact:
            memory = await self.load(user_id)
            fact = memory.fact(fact_id).model_copy()
            if text and text != fact.text:
                fact.text, fact.meaning = text, None
            fact.pinned = fact.pinned if pinned is None else pinned
            await self.store(memory, [fact])
            return fact

        return await until_accepted(attempt)

    async def forget(self, user_id: str, fact_id: str) -> None:
        async def attempt() -> None:
            memory = await self.load(user_id)
            rest = [fact for fact in memory.facts if fact.id != fact_id]
            await self.store(Memory(memory.ledger, rest), [], Delete(memory.fact(fact_id).key))

        await until_accepted(attempt)

    async def store(self, memory: Memory, changed: Sequence[Fact], *also: Write) -> Memory:
        """Makes a new edition with these facts. It is `Refused` if `memory` is out of date."""
        ledger = memory.ledger.model_copy(update={"edition": new_id()})
        await self._table.write(Put(ledger), *map(Put, changed), *also)
        by_id = {fact.id: fact for fact in (*memory.facts, *changed)}
        return self._cache(Memory(ledger, [by_id[fact_id] for fact_id in sorted(by_id)]))

    async def suggest(self, suggestion: Suggestion) -> None:
        await self._table.write(Put(suggestion, overwrite=True))

    async def suggestions(self, user_id: str, cursor: str | None) -> Page[Suggestion]:
        prefix = Suggestion.at(user_id, "")
        return await self._table.page(Suggestion, *prefix, cursor=cursor, reverse=True)

    async def all_suggestions(self, user_id: str) -> list[Suggestion]:
        return await self._table.all(Suggestion, *Suggestion.at(user_id, ""))

    async def keep(self, user_id: str, suggestion_id: str) -> Fact:
        suggestion = await self._suggestion(user_id, suggestion_id)
        fact = Fact(**suggestion.model_dump(exclude={"id", "created_at"}))
        return await self.add(fact, Delete(suggestion))

    async def discard(self, user_id: str, suggestion_id: str) -> None:
        await self._table.write(Delete(await self._suggestion(user_id, suggestion_id)))

    async def switch(self, user_id: str, *, enabled: bool) -> None:
        async def attempt() -> None:
            ledger = await self._ledger(user_id)
            ledger.enabled = enabled
            await self._table.write(Put(ledger))

        await until_accepted(attempt)

    async def clear(self, user_id: str) -> None:
        async def renew() -> None:
            ledger = await self._ledger(user_id)
            ledger.edition = new_id()
            await self._table.write(Put(ledger))

        await self._table.erase(partition(user_id), keep=Ledger(user_id=user_id).key)
        await until_accepted(renew)
        self._cached.pop(user_id, None)

    async def _ledger(self, user_id: str) -> Ledger:
        blank = Ledger(user_id=user_id)
        return await self._table.get(Ledger, blank.key) or blank

    async def _suggestion(self, user_id: str, suggestion_id: str) -> Suggestion:
        suggestion = await self._table.get(Suggestion, Suggestion.at(user_id, suggestion_id))
        if suggestion is None:
            raise NotFound("suggestion")
        return suggestion

    def _cache(self, memory: Memory) -> Memory:
        self._cached.pop(memory.ledger.user_id, None)
        self._cached[memory.ledger.user_id] = memory
        if len(self._cached) > USERS_CACHED:
            del self._cached[next(iter(self._cached))]
        return memory
