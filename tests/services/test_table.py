import asyncio
from datetime import datetime, timedelta

import pytest

from stepwell.errors import Invalid, Unavailable
from stepwell.services.items import action_for
from stepwell.services.records import Due, Key, Listing, Record, now
from stepwell.services.writes import Add, Delete, Put, Refused, Unchanged


class Note(Record):
    name: str
    shelf: str = "a"
    text: str = ""
    count: int = 0
    due_at: datetime | None = None

    @property
    def key(self):
        return Key(f"shelf#{self.shelf}", f"note#{self.name}")

    @property
    def listing(self):
        return Listing("notes", self.name)

    @property
    def due(self):
        return self.due_at and Due("note", self.name, self.due_at)


async def blob_count(cloud):
    return len([key async for key in cloud.blobs.keys("")])


async def test_a_stale_copy_cannot_overwrite_a_newer_one(cloud):
    note = Note(name="x")
    await cloud.table.write(Put(note))
    stale = await cloud.table.get(Note, note.key)
    await cloud.table.write(Put(note))
    for write in (Put(stale), Delete(stale), Unchanged(stale), Put(Note(name="x"))):
        with pytest.raises(Refused):
            await cloud.table.write(write)


async def test_a_refused_transaction_writes_nothing_and_names_the_cause(cloud):
    await cloud.table.write(Put(Note(name="taken")))
    free, taken = Put(Note(name="free", text="x" * 50_000)), Put(Note(name="taken"))
    with pytest.raises(Refused) as refusal:
        await cloud.table.write(free, taken)
    assert (refusal.value.of(free), refusal.value.of(taken)) == (False, True)
    assert await cloud.table.get(Note, free.record.key) is None
    assert await blob_count(cloud) == 0


async def test_a_write_that_is_sent_twice_does_not_refuse_itself(cloud):
    action = await action_for(Put(Note(name="x")), cloud.blobs)
    assert [await cloud.table._commit([action]) for _ in range(2)] == [[], []]


async def test_racing_changes_all_land(cloud):
    note = Note(name="x")
    await cloud.table.write(Put(note))

    def bump(loaded):
        loaded.count += 1

    await asyncio.gather(*(cloud.table.change(Note, note.key, bump) for _ in range(10)))
    assert (await cloud.table.get(Note, note.key)).count == 10


async def test_a_counter_stops_at_its_ceiling_under_a_race(cloud):
    key = Key("counter", "x")
    adds = (cloud.table.write(Add(key, 3, ceiling=10)) for _ in range(8))
    results = await asyncio.gather(*adds, return_exceptions=True)
    assert (results.count(None), await cloud.table.tally(key)) == (3, 9)


async def test_a_large_record_spills_and_leaves_nothing_behind(cloud):
    note = Note(name="x", text="井" * 200_000)
    await cloud.table.write(Put(note))
    await cloud.table.write(Put(note))
    assert (await cloud.table.get(Note, note.key)).text == note.text
    assert await blob_count(cloud) == 1
    await cloud.table.erase(note.key.partition)
    assert await cloud.table.get(Note, note.key) is None
    assert await blob_count(cloud) == 0


async def test_lists_are_paged_and_refuse_a_foreign_cursor(cloud):
    await cloud.table.write(*(Put(Note(name=name)) for name in "abc"))
    first = await cloud.table.page(Note, "shelf#a", "note#", limit=2)
    rest = await cloud.table.page(Note, "shelf#a", "note#", cursor=first.next)
    assert [note.name for note in first.items + rest.items] == ["a", "b", "c"]
    later = await cloud.table.all(Note, "shelf#a", "note#", after="note#a")
    assert [note.name for note in later] == ["b", "c"]
    newest = await cloud.table.listed(Note, "notes", limit=1, reverse=True)
    older = await cloud.table.listed(Note, "notes", cursor=newest.next, reverse=True)
    assert [note.name for note in newest.items + older.items] == ["c", "b", "a"]
    for cursor in (first.next, "nonsense", "é"):
        with pytest.raises(Invalid):
            await cloud.table.page(Note, "shelf#b", "note#", cursor=cursor)


async def test_only_work_whose_time_has_passed_is_due(cloud):
    hour = timedelta(hours=1)
    times = {"late": now() - hour, "early": now() + hour, "never": None}
    await cloud.table.write(*(Put(Note(name=n, due_at=at)) for n, at in times.items()))
    assert [due.id for due in await cloud.table.due(now(), lease=True)] == ["late"]


async def test_a_record_from_a_newer_release_is_not_misread(cloud):
    class Newer(Note):
        FORMAT = 2

    await cloud.table.write(Put(Newer(name="x")))
    with pytest.raises(Unavailable, match="newer"):
        await cloud.table.get(Note, Note(name="x").key)


async def test_reads_side_by_side_are_one_request_that_no_caller_can_cancel(cloud, monkeypatch):
    table, (a, b, absent) = cloud.table, (Note(name=name) for name in "abc")
    await table.write(Put(a), Put(b), Add(Key("counters", "n"), 7))
    call, operations = table._call, []

    async def noted(operation, **request):
        operations.append(operation)
        impatient.cancel()
        return await call(operation, **request)

    monkeypatch.setattr(table, "_call", noted)
    impatient = asyncio.create_task(table.get(Note, a.key))
    first, many, missing, tally = await asyncio.gather(
        table.get(Note, a.key),
        table.get_many(Note, [b.key, absent.key, a.key]),
        table.get(Note, absent.key),
        table.tally(Key("counters", "n")),
    )
    assert (first, list(many.values()), missing, tally) == (a, [b, a], None, 7)
    assert first is not many[a.key]
    assert operations == ["batch_get_item"]
