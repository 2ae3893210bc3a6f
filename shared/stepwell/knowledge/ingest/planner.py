"""Decides what a collection's run does next. No worker of the run is busy while it does."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from stepwell.knowledge.ingest.steps import Lane, Pace, Plan, PlanStep
from stepwell.knowledge.library.jobs import Batch, Job, queue_of
from stepwell.knowledge.library.library import Library
from stepwell.knowledge.library.queue import Bell, Run
from stepwell.services.records import Page, now
from stepwell.services.table import until_accepted
from stepwell.services.writes import Delete, Put

HORIZON = 200
"""How many of the oldest jobs a wave is chosen from."""
WAVE_LEASE = timedelta(minutes=17)
"""Outlasts the longest that a Lambda can run."""
LONG_WAIT = timedelta(minutes=1)
"""Beyond this the run ends, and `tick` starts another when it is time."""

LANE_SECONDS = 3.0
"""Less work than this isn't worth starting another worker for."""
QUICK_SECONDS = 0.25
"""A job this light goes first, so that one small file doesn't wait behind thousands."""


class Planner:
    def __init__(self, library: Library, pace: Pace) -> None:
        self._table = library.table
        self._queue = library.queue
        self._pace = pace

    async def plan(self, step: PlanStep) -> Plan:
        return await until_accepted(lambda: self._plan(step))

    async def _plan(self, step: PlanStep) -> Plan:
        done = Plan(collection_id=step.collection_id, run=step.run, next="done")
        run = await self._table.get(Run, Run.at(step.collection_id))
        if run is None or run.id != step.run:
            return done
        if run.waves >= self._pace.waves_per_run:
            await self._queue.hand_over(run)
            return done

        # The bell is read first, so that a job added after the queue was read has changed it.
        bell = await self._table.get(Bell, Bell.at(step.collection_id))
        queue = await self._table.page(Job, queue_of(step.collection_id), "job#", limit=HORIZON)
        ready = ready_jobs(queue, now())
        wake = min((job.not_before for job in queue.items if job.not_before), default=None)
        if not ready and (wake is None or wake > now() + LONG_WAIT):
            await self._end(run, bell or Bell(collection_id=step.collection_id), wake)
            return done

        run.waves, run.leased_until = run.waves + 1, now() + WAVE_LEASE
        await self._table.write(Put(run))
        lanes = tuple(
            Lane(collection_id=step.collection_id, run=step.run, jobs=tuple(j.id for j in jobs))
            for jobs in share_out(ready, self._pace.lanes)
        )
        return done.model_copy(update={"next": "work" if lanes else "wait", "lanes": lanes})

    async def _end(self, run: Run, bell: Bell, wake: datetime | None) -> None:
        bell.check_at = wake or bell.check_at
        await self._table.write(Delete(run), Put(bell) if wake else Delete(bell))


def ready_jobs(queue: Page[Job], moment: datetime) -> list[Job]:
    jobs = queue.items
    queued = {job.id for job in jobs}
    building = {job.rebuild for job in jobs if job.work.kind != "switch"}

    def is_ready(job: Job) -> bool:
        if job.not_before and job.not_before > moment:
            return False
        if job.work.kind == "switch":
            return queue.next is None and job.rebuild not in building
        return queued.isdisjoint(job.after)

    # Nothing may write to a collection while it is being erased.
    erasing = [job for job in jobs if job.work.kind == "erase"]
    return list(filter(is_ready, erasing or jobs))


def share_out(jobs: Sequence[Job], most_lanes: int) -> list[list[Job]]:
    """The jobs of each lane. All of the writer's are in the same one."""
    writing = [job for job in jobs if job.is_writers]
    preparing = [job for job in jobs if not job.is_writers]
    preparing.sort(key=lambda job: seconds_for(job) > QUICK_SECONDS)
    seconds = sum(map(seconds_for, preparing))
    count = min(most_lanes, len(preparing), math.ceil(seconds / LANE_SECONDS))
    if count <= 1:
        if seconds < LANE_SECONDS:
            return [writing + preparing] if jobs else []
        return [lane for lane in (writing, preparing) if lane]
    lanes = [preparing[first::count] for first in range(count)]
    # The writer's share of a wave is small, and another worker would cost memory.
    lanes[-1] = writing + lanes[-1]
    return lanes


def seconds_for(job: Job) -> float:
    """A rough guess, good only for telling light work from heavy."""
    if not isinstance(job.work, Batch):
        return LANE_SECONDS
    if job.work.kind == "read":
        return sum(0.01 + item.original.size / 300_000 for item in job.items)
    return sum(0.015 * (item.text.chunk_count if item.text else 1) for item in job.items)
