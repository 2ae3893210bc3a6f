"""The gold sets that the admins keep, each with its baseline. Callers check for an admin."""

from collections.abc import Callable, Sequence
from datetime import datetime

from pydantic import Field

from stepwell.errors import Conflict, NotFound, TooLarge
from stepwell.evaluation.gold.cases import GoldCase, check_set
from stepwell.evaluation.gold.files import TOO_LARGE, too_large
from stepwell.services.records import Key, Page, Record, Value, derived_id, now
from stepwell.services.table import Table
from stepwell.services.writes import Delete, Put, Refused, Write

Cases = tuple[GoldCase, ...]


class BaselineNote(Value):
    run_id: str
    owner_id: str
    score: float | None
    pass_rate: float | None
    created_at: datetime


class GoldSet(Record):
    id: str
    name: str
    expert: str
    size: int = 0
    baseline: BaselineNote | None = None
    updated_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(gold_set_id: str) -> Key:
        return Key("gold-sets", f"set#{gold_set_id}")

    @property
    def key(self) -> Key:
        return self.at(self.id)


class Contents(Record):
    gold_set_id: str
    cases: Cases

    @staticmethod
    def at(gold_set_id: str) -> Key:
        return Key(partition(gold_set_id), "cases")

    @property
    def key(self) -> Key:
        return self.at(self.gold_set_id)


def partition(gold_set_id: str) -> str:
    return f"gold-set#{gold_set_id}"


class GoldSets:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def create(self, name: str, expert: str, cases: Cases) -> GoldSet:
        check_set(cases)
        gold = GoldSet(id=derived_id(name.casefold()), name=name, expert=expert, size=len(cases))
        try:
            await self._table.write(Put(gold), Put(Contents(gold_set_id=gold.id, cases=cases)))
        except Refused:
            raise Conflict(
                f"There is a gold set named {name}. Open it to replace its cases."
            ) from None
        return gold

    async def get(self, gold_set_id: str) -> GoldSet:
        if found := await self._table.get(GoldSet, GoldSet.at(gold_set_id)):
            return found
        raise NotFound("gold set")

    async def page(self, cursor: str | None) -> Page[GoldSet]:
        return await self._table.page(GoldSet, *GoldSet.at(""), cursor=cursor)

    async def cases(self, gold_set_id: str) -> Cases:
        return (await self._contents(gold_set_id)).cases

    async def revising(self, gold: GoldSet, edit: Callable[[Cases], Cases]) -> Sequence[Write]:
        """The writes that change a set's cases. They are refused if it has changed meanwhile."""
        contents = await self._contents(gold.id)
        contents.cases = edit(contents.cases)
        check_set(contents.cases)
        if too_large(contents.cases):
            raise TooLarge(TOO_LARGE)
        gold.size, gold.updated_at = len(contents.cases), now()
        return Put(gold), Put(contents)

    async def replace(self, gold_set_id: str, cases: Cases, expert: str | None) -> GoldSet:
        gold = await self.get(gold_set_id)
        gold.expert = expert or gold.expert
        await self._table.write(*await self.revising(gold, lambda _: cases))
        return gold

    async def remove_case(self, gold_set_id: str, case_id: str) -> None:
        def without(cases: Cases) -> Cases:
            rest = tuple(case for case in cases if case.id != case_id)
            if len(rest) == len(cases):
                raise NotFound("case")
            if not rest:
                raise Conflict("This is the set's only case. Delete the set instead.")
            return rest

        await self._table.write(*await self.revising(await self.get(gold_set_id), without))

    async def delete(self, gold_set_id: str) -> None:
        gold = await self.get(gold_set_id)
        await self._table.erase(partition(gold.id))
        await self._table.write(Delete(gold.key))

    async def _contents(self, gold_set_id: str) -> Contents:
        if found := await self._table.get(Contents, Contents.at(gold_set_id)):
            return found
        raise NotFound("gold set")
