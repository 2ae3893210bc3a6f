"""Making, changing and deleting schedules. Only its owner can see one."""

from collections.abc import Callable

from stepwell.accounts.access import Access, Right, require
from stepwell.accounts.users import User
from stepwell.schedules.records import PastRun, Run, Schedule, partition
from stepwell.services.records import Page, new_id, now
from stepwell.services.table import Table, until_accepted
from stepwell.services.writes import Delete, Put
from stepwell.tasks.conversation import title_from
from stepwell.tasks.conversations import Conversations

PAGE = 25


class Schedules:
    def __init__(self, table: Table, conversations: Conversations) -> None:
        self._table = table
        self._conversations = conversations

    async def create(self, user: User, fill: Callable[[Schedule], None]) -> Schedule:
        return await self._store(user, Schedule(access=Access(owner=user.id)), fill, new=True)

    async def open(self, user: User, schedule_id: str) -> Schedule:
        found = await self._table.get(Schedule, Schedule.at(schedule_id))
        return require(user, Right.OWN, found, "schedule")

    async def page(self, user: User, cursor: str | None) -> Page[Schedule]:
        listing = f"schedules#{user.id}"
        return await self._table.listed(Schedule, listing, cursor=cursor, limit=PAGE, reverse=True)

    async def change(
        self, user: User, schedule_id: str, edit: Callable[[Schedule], None]
    ) -> Schedule:
        async def attempt() -> Schedule:
            return await self._store(user, await self.open(user, schedule_id), edit, new=False)

        return await until_accepted(attempt)

    async def runs(self, schedule: Schedule, cursor: str | None) -> Page[Run]:
        """Newest first."""
        page = await self._table.page(
            PastRun, partition(schedule.id), "run#", cursor=cursor, limit=PAGE, reverse=True
        )
        return Page(items=[past.run for past in page.items], next=page.next)

    async def delete(self, user: User, schedule_id: str) -> None:
        """The conversations that its runs opened stay."""

        def halt(schedule: Schedule) -> None:
            schedule.paused, schedule.starting = True, None

        schedule = await self.change(user, schedule_id, halt)
        await self._table.erase(partition(schedule.id), keep=schedule.key)
        await self._table.write(Delete(schedule.key))

    async def _store(
        self, user: User, schedule: Schedule, edit: Callable[[Schedule], None], *, new: bool
    ) -> Schedule:
        before = schedule.model_copy()
        edit(schedule)

        def changed(*fields: str) -> bool:
            return new or any(getattr(before, f) != getattr(schedule, f) for f in fields)

        if changed("expert", "project_id", "attachments"):
            trial = schedule.conversation(new_id(), "")
            await self._conversations.vet(user, trial)
            schedule.expert = trial.expert
        if changed("timing", "paused"):
            # Slots that pass during a pause aren't made up for.
            schedule.next_at = None if schedule.paused else schedule.timing.first_after(now())
        schedule.name = schedule.name or title_from(schedule.prompt)
        await self._table.write(Put(schedule))
        return schedule
