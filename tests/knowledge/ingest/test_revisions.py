import asyncio
import random
from dataclasses import replace

import pytest

from stepwell.errors import Conflict, Invalid, NotFound
from stepwell.knowledge.library.intake import Incoming
from stepwell.knowledge.library.jobs import queue_of
from stepwell.knowledge.library.records import Derived, contents_of
from stepwell.services.writes import Put
from tests.knowledge.reading.files import drawn, zipped

CORRUPT_PDF = b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog"


async def texts(shelf, collection, query):
    return [hit.text for hit in await shelf.search(collection, query)]


async def counts(shelf, collection):
    return dict(await shelf.library.collections.counts(collection))


async def indexed(shelf, collection, word):
    """The revisions that the index itself holds, whether or not they are current."""
    index = (await shelf.library.collections.load(collection.id)).index
    reader = await shelf.knowledge.indexes.open(index.backend, index.id).reader()
    return {tuple(each.key) for each in (await reader.match(word, 1000)).candidates}


async def keys_in(shelf, partition):
    return [item async for item in shelf.core.table._items(**_query(partition))]


def _query(partition):
    return {
        "KeyConditionExpression": "pk = :p",
        "ExpressionAttributeValues": {":p": {"S": partition}},
    }


async def test_a_document_is_ready_only_once_it_is_searchable(shelf):
    collection = await shelf.collection()
    await shelf.send(collection, {"notes/otters.md": "# Otters\n\nOtters hold hands."})
    statuses = set()
    while await shelf.wave():
        document = await shelf.document(collection, "notes/otters.md")
        statuses.add(document.status)
        assert bool(await shelf.search(collection, "otters")) == (document.status == "ready")
    assert statuses == {"indexing", "ready"}
    assert (document.title, document.chunks) == ("Otters", 1)
    assert await keys_in(shelf, queue_of(collection.id)) == []


async def test_the_same_bytes_again_change_nothing(shelf, provider):
    collection = await shelf.collection({"a.md": "Otters hold hands."})
    before = await shelf.documents(collection), await shelf.stored(), len(provider.requests)
    [again] = await shelf.add(collection, {"a.md": "Otters hold hands."})
    assert again.status == "ready"
    assert (
        await shelf.documents(collection),
        await shelf.stored(),
        len(provider.requests),
    ) == before


async def test_search_switches_to_a_new_revision_in_one_step(shelf):
    collection = await shelf.collection({"a.md": "The gate opens at nine."})
    first = (await shelf.document(collection, "a.md")).current
    await shelf.send(collection, {"a.md": "The gate opens at ten."})
    seen = [await texts(shelf, collection, "gate")]
    while await shelf.wave():
        seen.append(await texts(shelf, collection, "gate"))
    assert all(len(each) == 1 for each in seen)
    assert "nine" in seen[0][0] and "ten" in seen[-1][0]

    document = await shelf.document(collection, "a.md")
    assert "nine" in await shelf.library.documents.text(document, first)
    assert "nine" in (await shelf.library.documents.chunks(document, first))[0].text
    assert await indexed(shelf, collection, "gate") == {(document.id, document.current)}


async def test_a_failed_revision_leaves_the_old_one_searchable(shelf):
    pdf = drawn(lambda canvas: canvas.drawString(72, 500, "The gate opens at nine."))
    collection = await shelf.collection({"a.pdf": pdf})
    [document] = await shelf.add(collection, {"a.pdf": CORRUPT_PDF})
    assert document.status == "failed"
    assert "nine" in (await texts(shelf, collection, "gate"))[0]
    history = (await shelf.library.documents.history(document)).items
    assert [(each.number, each.status) for each in history] == [(2, "failed"), (1, "ready")]


async def test_a_corrupt_pdf_and_an_empty_file_fail_alone(shelf):
    collection = await shelf.collection({"bad.pdf": CORRUPT_PDF, "none.md": "", "ok.md": "Otters."})
    documents = await shelf.documents(collection)
    assert "damaged" in documents["bad.pdf"].error
    assert documents["none.md"].error
    assert await counts(shelf, collection) == {"indexing": 0, "ready": 1, "failed": 2}
    with pytest.raises(Conflict, match="damaged"):
        await shelf.library.documents.text(documents["bad.pdf"])


async def test_a_deleted_document_is_gone_at_once_and_comes_back_when_uploaded_again(shelf):
    collection = await shelf.collection({"a.md": "Otters hold hands."})
    old = await shelf.document(collection, "a.md")
    await shelf.library.documents.delete(shelf.owner, old.id)
    assert await shelf.search(collection, "otters") == ()

    [new] = await shelf.add(collection, {"a.md": "Otters hold hands."})
    assert [hit.revision for hit in await shelf.search(collection, "otters")] == [new.current]
    with pytest.raises(NotFound):
        await shelf.library.documents.text(new, old.current)


@pytest.mark.parametrize("waves", range(4))
async def test_deleting_at_any_stage_erases_its_bytes_and_spares_its_neighbour(shelf, waves):
    collection = await shelf.collection()
    secret, _ = await shelf.send(
        collection, {"a.md": "The code is walrus.", "b.md": "Otters swim."}
    )
    await shelf.library.drafts.save(secret, shelf.owner.id, "Or is it walrus?", None, None)
    await shelf.core.table.write(
        Put(Derived(document_id=secret.id, revision=secret.latest, name="n"))
    )
    for _ in range(waves):
        await shelf.wave()
    await shelf.library.documents.delete(shelf.owner, secret.id)
    await shelf.drain()

    assert secret.id not in str(await keys_in(shelf, contents_of(collection.id)))
    assert list(await shelf.documents(collection)) == ["b.md"]
    assert await indexed(shelf, collection, "walrus") == set()
    assert not any(b"walrus" in each for each in (await shelf.stored("collections/")).values())
    neighbour = await shelf.document(collection, "b.md")
    assert "Otters swim." in await shelf.library.documents.text(neighbour)

    await shelf.library.documents.delete(shelf.owner, neighbour.id)
    await shelf.drain()
    assert await shelf.stored("collections/") == {}


async def test_two_files_with_one_path_in_a_request_are_refused(shelf):
    collection = await shelf.collection()
    files = [Incoming.of("a.md", b"one"), Incoming.of("a.md", b"two")]
    with pytest.raises(Invalid, match=r"both named a\.md"):
        await shelf.library.intake.add(collection, shelf.owner.id, files)
    assert await shelf.documents(collection) == {}


async def test_racing_uploads_of_one_path_each_become_a_revision_and_the_last_wins(shelf):
    collection = await shelf.collection()
    await asyncio.gather(*(shelf.send(collection, {"a.md": f"Gate number {n}."}) for n in range(5)))
    await shelf.drain()
    document = await shelf.document(collection, "a.md")
    assert (document.revisions, document.current) == (5, document.latest)
    assert await indexed(shelf, collection, "gate") == {(document.id, document.current)}
    assert await counts(shelf, collection) == {"indexing": 0, "ready": 1, "failed": 0}


async def test_an_archive_is_indexing_until_all_its_members_are_listed(shelf):
    brisk, usual = replace(shelf.pace, shift_seconds=0), shelf.pace
    members = {f"notes/{n}.md": f"Note number {n}." for n in range(90)} | {"bad.pdf": CORRUPT_PDF}
    collection = await shelf.collection()
    await shelf.send(collection, {"all.zip": zipped(members)})
    while await shelf.wave():
        documents = await shelf.documents(collection)
        assert documents["all.zip"].status == "indexing" or len(documents) == 92
        shelf.pace = brisk if len(documents) == 1 else usual
    assert set(documents) == {"all.zip", *(f"all.zip/{name}" for name in members)}
    assert documents["all.zip"].members == 91
    assert await counts(shelf, collection) == {"indexing": 0, "ready": 91, "failed": 1}


async def test_an_archive_again_restores_its_members_and_deleting_it_removes_them(shelf):
    archive = {"all.zip": zipped({"a.md": "Otters swim.", "b.md": "Herons wade."})}
    collection = await shelf.collection(archive | {"own.md": "Voles dig."})
    before = await shelf.documents(collection)
    await shelf.library.documents.delete(shelf.owner, before["all.zip/a.md"].id)
    await shelf.add(collection, archive)
    after = await shelf.documents(collection)
    assert after["all.zip/a.md"].status == "ready"
    assert after["all.zip/b.md"] == before["all.zip/b.md"]

    await shelf.library.documents.delete(shelf.owner, after["all.zip"].id)
    assert list(await shelf.documents(collection)) == ["own.md"]


async def test_a_damaged_archive_fails_with_the_cause(shelf):
    collection = await shelf.collection({"all.zip": zipped({"a.md": "Otters swim."})[:40]})
    assert "damaged" in (await shelf.document(collection, "all.zip")).error


@pytest.mark.parametrize("waves", [0, 2, 9])
async def test_deleting_a_collection_removes_everything_even_across_a_restart(shelf, waves):
    collection = await shelf.collection({"a.md": "Otters swim."})
    await shelf.send(collection, {"b.md": "Herons wade."})
    await shelf.library.collections.rebuild(shelf.owner, collection.id)
    for _ in range(waves):
        await shelf.wave()
    await shelf.library.collections.delete(shelf.owner, collection.id)
    assert (await shelf.library.collections.page(shelf.owner)).items == []
    with pytest.raises(NotFound):
        await shelf.send(collection, {"late.md": "Too late."})

    await shelf.restart()
    await shelf.drain()
    assert await shelf.stored() == {}
    for partition in ("collections", contents_of(collection.id), queue_of(collection.id)):
        assert await keys_in(shelf, partition) == []


@pytest.mark.parametrize("seed", range(3))
async def test_any_mix_of_changes_and_restarts_ends_with_exactly_the_last_bytes(shelf, seed):
    chance = random.Random(seed)
    collection, expected = await shelf.collection({"0.md": "Gate zero."}), {"0.md": "Gate zero."}
    embedders = await shelf.core.models_for(shelf.owner.id).embedders()
    for turn in range(30):
        path = f"{chance.randrange(4)}.md"
        match chance.choice(["add", "add", "add", "delete", "wave", "wave", "restart", "rebuild"]):
            case "add":
                expected[path] = f"Gate number {turn}."
                await shelf.send(collection, {path: expected[path]})
            case "delete" if expected.pop(path, None):
                document = await shelf.document(collection, path)
                await shelf.library.documents.delete(shelf.owner, document.id)
            case "restart":
                await shelf.restart()
            case "rebuild":
                embedder = chance.choice(embedders)
                await shelf.library.collections.rebuild(
                    shelf.owner, collection.id, embedder=embedder
                )
            case _:
                await shelf.wave()
    await shelf.drain()

    documents = (await shelf.documents(collection)).values()
    assert {d.path: (await shelf.library.documents.text(d)).strip() for d in documents} == expected
    assert await indexed(shelf, collection, "gate") == {(d.id, d.current) for d in documents}
    assert await counts(shelf, collection) == {"indexing": 0, "ready": len(expected), "failed": 0}
    assert (await shelf.library.collections.load(collection.id)).next_index is None
