"""One state of a run: see how its cases stand, score those that ended, and begin the next."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from stepwell.errors import StepwellError, Unavailable
from stepwell.evaluation.gold.cases import GoldCase
from stepwell.evaluation.runs.examiner import Examiner
from stepwell.evaluation.runs.records import LEASE, Advance, Cursor, Lane, Run, StoredResult
from stepwell.evaluation.runs.results import CaseResult
from stepwell.evaluation.runs.runs import Runs
from stepwell.services.records import now
from stepwell.services.table import until_accepted
from stepwell.services.telemetry import log
from stepwell.services.writes import Put
from stepwell.tasks.task import Task

MAX_ADVANCES = 1_500
"""Each adds nine events to an execution's history, which may hold 25,000."""
MOST_FAULTS_IN_A_ROW = 6
LONGEST_WAIT = 5
STOPPED = "The run was stopped first."
GAVE_UP = f"The run gave up after {MOST_FAULTS_IN_A_ROW} faults in a row."


@dataclass(frozen=True)
class Runner:
    runs: Runs
    examiner: Examiner

    async def advance(self, state: Advance) -> Advance:
        done = state.model_copy(update={"next": "done"})
        if (run := await self._hold(state)) is None:
            return done
        if not run.stop_requested:
            cursor = await self._move_on(run)
            if cursor != run.cursor and (run := await self._hold(state, cursor)) is None:
                return done
        if run.stop_requested or not run.cursor.lanes:
            await self.runs.conclude(run, STOPPED if run.stop_requested else GAVE_UP)
            return done
        if run.advances >= MAX_ADVANCES:
            await self.runs.launch(await self.runs.table.change(Run, run.key, Run.begin_execution))
            return done
        # Transitions are billed, so cases that are slow anyway are looked at less often.
        quiet = now() - max(lane.since for lane in run.cursor.lanes)
        return state.model_copy(update={"seconds": min(1 + quiet.seconds // 20, LONGEST_WAIT)})

    async def _hold(self, state: Advance, cursor: Cursor | None = None) -> Run | None:
        """Renews the lease and stores the cursor, unless the run is no longer this execution's."""

        async def attempt() -> Run | None:
            run = await self.runs.table.get(Run, Run.at(state.run_id))
            if run is None or run.report or run.execution != state.execution:
                return None
            run.advances += cursor is None
            run.cursor, run.restarts, run.lease_until = cursor or run.cursor, 0, now() + LEASE
            await self.runs.table.write(Put(run))
            return run

        return await until_accepted(attempt)

    async def _move_on(self, run: Run) -> Cursor:
        cases = (await self.runs.plan(run)).cases
        cursor = await self._follow(run, cases, run.cursor.lanes, _without_lanes(run.cursor))
        while cursor.faults_in_a_row < MOST_FAULTS_IN_A_ROW:
            free = range(cursor.begun, min(cursor.done + run.width, run.total))
            if not free:
                break
            cursor = cursor.model_copy(update={"begun": free.stop})
            cursor = await self._follow(run, cases, [Lane(number=n) for n in free], cursor)
        return cursor

    async def _follow(
        self, run: Run, cases: Sequence[GoldCase], lanes: Sequence[Lane], cursor: Cursor
    ) -> Cursor:
        """Moves each of these lanes on, and adds what became of them to the cursor."""
        going, faults = list(cursor.lanes), cursor.faults_in_a_row
        for outcome in await asyncio.gather(
            *(self._settle(run, cases[x.number], x) for x in lanes)
        ):
            if isinstance(outcome, Lane):
                going.append(outcome)
            else:
                faults = faults + 1 if outcome.fault else 0
        return Cursor(begun=cursor.begun, lanes=tuple(going), faults_in_a_row=faults)

    async def _settle(self, run: Run, case: GoldCase, lane: Lane) -> Lane | CaseResult:
        table = self.runs.table
        if stored := await table.get(StoredResult, StoredResult.at(run.id, lane.number)):
            return stored.result
        try:
            outcome = await self._play(run, case, lane)
        except Unavailable:
            raise  # Our own storage failed: let the state machine try again.
        except StepwellError as error:
            outcome = CaseResult.faulted(case, "setup", str(error), lane.task_id)
        except Exception as error:
            log.exception("A case broke", run_id=run.id, number=lane.number)
            broke = f"The case broke ({type(error).__name__}). The logs have the cause."
            outcome = CaseResult.faulted(case, "setup", broke, lane.task_id)
        if isinstance(outcome, CaseResult):
            await table.write(Put(StoredResult(run_id=run.id, number=lane.number, result=outcome)))
        return outcome

    async def _play(self, run: Run, case: GoldCase, lane: Lane) -> Lane | CaseResult:
        stage = self.runs.stage
        task = await self.runs.table.get(Task, Task.at(lane.task_id)) if lane.task_id else None
        if task is None and await stage.is_set(run, case):
            return await self._ask(run, case, lane, 0)
        if task and task.status == "completed" and lane.turn + 1 < len(case.input):
            return await self._ask(run, case, lane, lane.turn + 1)
        if task and not task.live:
            return await self.examiner.examine(run, case, task)
        if (now() - lane.since).total_seconds() < run.timeout:
            return lane
        if task:
            await stage.halt(run, task.id)
        late = f"{'The answer' if task else 'Indexing'} took more than {run.timeout:g} s."
        return CaseResult.faulted(case, "timeout", late, lane.task_id)

    async def _ask(self, run: Run, case: GoldCase, lane: Lane, turn: int) -> Lane:
        task = await self.runs.stage.ask(run, lane.number, case, turn)
        return Lane(number=lane.number, turn=turn, task_id=task.id)


def _without_lanes(cursor: Cursor) -> Cursor:
    return cursor.model_copy(update={"lanes": ()})
