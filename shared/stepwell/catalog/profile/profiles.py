"""Where profiles and their rules are kept. A user sees and clears theirs with their memory."""

import asyncio
from collections.abc import Mapping

from stepwell.catalog.library.records import Catalog
from stepwell.catalog.profile.wishes import Rules, Wish, filled, live, reinforced, wishes_in
from stepwell.catalog.tables.columns import with_role
from stepwell.errors import NotFound
from stepwell.services.records import Key, Record, now
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Delete, Put
from stepwell.tasks.cards import Slots
from stepwell.tasks.turn import Turn


class StoredRules(Record):
    rules: Rules = Rules()

    @property
    def key(self) -> Key:
        return Key("instance", "profile-rules")


class Profile(Record):
    user_id: str
    wishes: tuple[Wish, ...] = ()
    last_task: str = ""
    """So that a turn which is begun again doesn't count twice."""

    @property
    def key(self) -> Key:
        return Key(f"profile#{self.user_id}", "profile")


class Profiles:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def rules(self) -> Rules:
        return (await self._table.get(StoredRules, StoredRules().key) or StoredRules()).rules

    async def set_rules(self, rules: Rules) -> None:
        await self._table.write(Put(StoredRules(rules=rules), overwrite=True))

    async def consult(self, turn: Turn, catalog: Catalog, said: Slots) -> Slots:
        """Learns from what was said, and returns it with its empty slots filled."""
        blank = Wish(slot="preference", catalog_id=catalog.id, catalog=catalog.name, said_at=now())
        new = list(wishes_in(turn.question.content, said, blank))

        async def attempt() -> Slots:
            profile, rules = await asyncio.gather(self._load(turn.user.id), self.rules())
            if not rules.top_n:
                return said
            known = live(profile.wishes, now(), rules)
            if new and profile.last_task != turn.task_id:
                profile.wishes = tuple(live(reinforced(known, new, rules), now(), rules))
                profile.last_task = turn.task_id
                await self._table.write(Put(profile))
            own = [wish for wish in known if wish.catalog_id == catalog.id]
            price = with_role(catalog.columns, "price")
            return filled(said, own, rules, price.name if price else "")

        return await until_accepted(attempt)

    async def lines(self, user_id: str) -> Mapping[str, str]:
        """All that is stored, so that a wish which has faded can still be seen until it goes."""
        return {wish.id: wish.line for wish in (await self._load(user_id)).wishes}

    async def forget(self, user_id: str, line_id: str) -> None:
        def drop(profile: Profile) -> None:
            if all(wish.id != line_id for wish in profile.wishes):
                raise NotFound("preference")
            profile.wishes = tuple(wish for wish in profile.wishes if wish.id != line_id)

        await self._table.change(Profile, Profile(user_id=user_id).key, drop)

    async def clear(self, user_id: str) -> None:
        await self._table.write(Delete(Profile(user_id=user_id).key))

    async def _load(self, user_id: str) -> Profile:
        unset = Profile(user_id=user_id)
        return await self._table.get(Profile, unset.key) or unset
