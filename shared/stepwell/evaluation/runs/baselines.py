"""The run that a stored gold set is held to. Only its numbers are kept with the set."""

from dataclasses import dataclass

from stepwell.accounts.users import User
from stepwell.errors import Conflict
from stepwell.evaluation.gold.sets import BaselineNote, GoldSet, GoldSets, partition
from stepwell.evaluation.runs.gate import Baseline
from stepwell.evaluation.runs.runs import Runs
from stepwell.services.records import Key, Record
from stepwell.services.table import Table
from stepwell.services.writes import Delete, Put


class StoredBaseline(Record):
    gold_set_id: str
    baseline: Baseline

    @staticmethod
    def at(gold_set_id: str) -> Key:
        return Key(partition(gold_set_id), "baseline")

    @property
    def key(self) -> Key:
        return self.at(self.gold_set_id)


@dataclass(frozen=True)
class Baselines:
    table: Table
    sets: GoldSets
    runs: Runs

    async def of(self, gold: GoldSet) -> Baseline | None:
        stored = await self._stored(gold)
        return stored.baseline if stored else None

    async def adopt(self, admin: User, gold_set_id: str, run_id: str) -> GoldSet:
        gold, run = await self.sets.get(gold_set_id), await self.runs.get(admin, run_id)
        if run.gold_set_id != gold.id:
            raise Conflict("That isn't a run of this gold set.")
        baseline = await self.runs.as_baseline(run)
        assert run.report
        held_to = run.report.comparison.baseline_id if run.report.comparison else None
        if gold.baseline and gold.baseline.run_id not in (held_to, run.id):
            raise Conflict("That run wasn't compared with the present baseline. Run the set again.")
        gold.baseline = BaselineNote(
            run_id=run.id,
            owner_id=admin.id,
            score=run.report.score,
            pass_rate=run.report.pass_rate,
            created_at=run.created_at,
        )
        stored = await self._stored(gold) or StoredBaseline(gold_set_id=gold.id, baseline=baseline)
        stored.baseline = baseline
        await self.table.write(Put(gold), Put(stored))
        return gold

    async def drop(self, gold_set_id: str) -> None:
        gold = await self.sets.get(gold_set_id)
        if stored := await self._stored(gold):
            gold.baseline = None
            await self.table.write(Put(gold), Delete(stored))

    async def _stored(self, gold: GoldSet) -> StoredBaseline | None:
        return await self.table.get(StoredBaseline, StoredBaseline.at(gold.id))
