"""What `tick` does: hand each piece of due work to whoever knows its kind."""

import asyncio
from collections.abc import Mapping
from datetime import datetime, timedelta

from stepwell.services.records import Due, now
from stepwell.services.table import Table
from stepwell.services.telemetry import report_fault
from stepwell.tasks.registry import DueHandler

AT_ONCE = 8
PAST_EVERY_LEASE = timedelta(days=1)


async def take_up_due_work(
    table: Table, handlers: Mapping[str, DueHandler], *, restart: bool
) -> None:
    timers_by = now()
    leases_by = timers_by + PAST_EVERY_LEASE if restart else timers_by
    places = asyncio.Semaphore(AT_ONCE)

    async def take_up(due: Due, by: datetime) -> None:
        async with places:
            try:
                await handlers[due.kind](due.id, by)
            except Exception as error:
                # It stays due, so the next tick tries again. The rest must not wait for it.
                report_fault(error, kind=due.kind, id=due.id)

    work = [take_up(due, leases_by) for due in await table.due(leases_by, lease=True)]
    work += [take_up(due, timers_by) for due in await table.due(timers_by, lease=False)]
    await asyncio.gather(*work)
