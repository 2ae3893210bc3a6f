import asyncio
import random
import shutil

import pytest

from stepwell.errors import Unavailable
from stepwell.knowledge.index.embedded import index as embedded_index
from stepwell.knowledge.index.embedded import manifest
from stepwell.knowledge.index.embedded.cache import SegmentCache
from stepwell.knowledge.index.embedded.index import EmbeddedIndex
from stepwell.knowledge.index.embedded.manifest import MAX_ROWS, MERGE_WIDTH, Segment, next_merge
from stepwell.services.table import Table
from tests.knowledge.index.entries import entry, matching, nearest


@pytest.fixture
def worker(cloud):
    """Opens an index as a process with a cache of its own would."""

    def open_index(index_id="one", cache=None):
        return EmbeddedIndex(index_id, cloud.table, cloud.blobs, cache or SegmentCache(cloud.blobs))

    return open_index


async def archives(cloud):
    return {key async for key in cloud.blobs.keys("indexes/") if key.endswith(".zip")}


def interrupt_once(monkeypatch, owner, name, interruption):
    """Runs `interruption` just before the next call of a method."""
    original = getattr(owner, name)

    async def interrupted(*args):
        monkeypatch.setattr(owner, name, original)
        await interruption()
        return await original(*args)

    monkeypatch.setattr(owner, name, interrupted)


async def test_small_additions_are_merged_and_leave_a_large_segment_alone(cloud, worker):
    index = worker()
    await index.commit([entry("large", *[f"part {n}" for n in range(300)])])
    large = await archives(cloud)

    for number in range(MERGE_WIDTH):
        await index.commit([entry(f"small{number}", "note")])

    assert large < await archives(cloud)
    assert len(await archives(cloud)) == 2
    assert len(await matching(worker(), "note")) == MERGE_WIDTH


async def test_any_history_of_commits_leaves_exactly_the_live_revisions(worker, monkeypatch):
    for module in (embedded_index, manifest):
        monkeypatch.setattr(module, "MAX_ROWS", 6)  # So that revisions span segments.
    chance, writer, reader, live = random.Random(4), worker(), worker(), {}
    for _ in range(14):
        names = chance.sample("abcdefghijkl", 3)
        add = [entry(name, *[f"word {name}"] * chance.randint(1, 4)) for name in names[:2]]
        await writer.commit(add, [entry(names[2]).key])
        live.pop(names[2], None)
        live |= {each.key.document_id: len(each.chunks) for each in add}

        expected = sorted("".join(name * count for name, count in live.items()))
        assert sorted(await matching(reader, "word")) == expected
        assert sorted(await nearest(reader, "word")) == expected


async def test_two_writers_at_once_lose_nothing(cloud, worker):
    async def write(name):
        index = worker()
        for number in range(5):
            await index.commit([entry(f"{name}{number}", "note")])

    await asyncio.gather(write("a"), write("b"))

    assert sorted(await matching(worker(), "note")) == [f"{w}{n}" for w in "ab" for n in range(5)]


async def test_what_a_dead_writer_uploaded_is_never_seen_and_is_collected(
    cloud, worker, monkeypatch
):
    async def die():
        raise Unavailable("The worker died.")

    interrupt_once(monkeypatch, Table, "write", die)
    with pytest.raises(Unavailable):
        await worker().commit([entry("lost", "note")])
    orphans = await archives(cloud)

    await worker().commit([entry("kept", "note")])

    assert orphans and not orphans & await archives(cloud)
    assert await matching(worker(), "note") == ["kept"]


async def test_a_reader_whose_segment_is_collected_under_it_starts_over(cloud, worker, monkeypatch):
    old = entry("old", "note")
    await worker().commit([old])

    interrupt_once(
        monkeypatch,
        cloud.blobs,
        "download",
        lambda: worker().commit([entry("new", "note")], [old.key]),
    )

    assert await matching(worker(), "note") == ["new"]


async def test_the_cache_stays_in_budget_and_spares_searches_under_way(cloud, worker):
    cache = SegmentCache(cloud.blobs, budget=100_000)
    readers = []
    for name in "abcd":
        index = worker(name, cache)
        await index.commit([entry(name, *["note"] * 150)])
        readers.append(await index.reader())
        assert sum(f.stat().st_size for f in cache.folder.rglob("*") if f.is_file()) <= 100_000

    assert len((await readers[0].match("note", 5)).candidates) == 5
    assert await nearest(worker("a", cache), "note", 1) == ["a"]


async def test_a_worker_lets_go_of_segments_that_were_replaced(cloud, worker):
    cache = SegmentCache(cloud.blobs)
    for text in ("old", "new"):
        await worker().commit([entry("a", text)])
        assert await matching(worker(cache=cache), text) == ["a"]

    assert len(list(cache.folder.iterdir())) == 1


async def test_a_cleared_temporary_folder_is_filled_again(cloud, worker):
    cache = SegmentCache(cloud.blobs)
    index = worker(cache=cache)
    await index.commit([entry("a", "note")])
    await index.reader()

    shutil.rmtree(cache.folder)
    await index.commit([entry("b", "note")])

    assert sorted(await matching(index, "note")) == ["a", "b"]


async def test_a_lost_segment_is_an_error_and_not_an_empty_result(cloud, worker):
    await worker().commit([entry("a", "note")])
    await cloud.blobs.delete(*await archives(cloud))

    with pytest.raises(Unavailable, match="Rebuild"):
        await worker().reader()


async def test_dropping_leaves_nothing_in_storage(cloud, worker):
    await worker().commit([entry("a", "note")])

    await worker().drop()

    assert [key async for key in cloud.blobs.keys("")] == []


def test_merging_keeps_segments_few_and_rewrites_each_row_seldom():
    chance, segments, added, rewritten = random.Random(2), [], 0, 0
    for number in range(5000):
        rows = chance.choice([1, 3, 10, 40, 100])
        segments.append(Segment(name=str(number), rows=rows, size=0))
        added += rows
        while chosen := next_merge(segments):
            merged = Segment(name=f"{number}+", rows=sum(s.rows for s in chosen), size=0)
            segments = [s for s in segments if s not in chosen] + [merged]
            rewritten += merged.rows
        assert len(segments) < 40

    assert max(segment.rows for segment in segments) <= MAX_ROWS
    assert rewritten < 5 * added
