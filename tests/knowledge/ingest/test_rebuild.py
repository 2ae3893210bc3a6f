import pytest

from stepwell.knowledge.ingest.language import is_english
from stepwell.models.embedders import Embedder
from tests.support.provider import Fail, vector

MULTILINGUAL = Embedder(endpoint="local-multilingual", model="multilingual")
ENGLISH = (
    "The railway climbs from the lake to the ridge, and the ride takes most of an hour. Trains "
    "that leave before noon are often full, so you should book a seat on the day before."
)
FRENCH = (
    "Le train monte du lac vers le sommet, et le trajet dure presque une heure. Les trains qui "
    "partent avant midi sont souvent complets, or il faut donc prendre sa place la veille."
)
DUTCH = (
    "De trein klimt van het meer naar de top, en de rit duurt bijna een uur. Of het druk is, "
    "hangt af van het weer, dus we raden aan om een dag van tevoren een plaats te boeken."
)
CHINESE = "火车从湖边开往山顶，全程大约一个小时。中午以前的班次经常满座，请提前一天订票。"
CODE = "```python\n" + "total = sum(row.price for row in rows)\n" * 30 + "```"


@pytest.mark.parametrize(
    ("passages", "expected"),
    [
        ([ENGLISH], True),
        (["The café opens at nine and closes in the early evening, when it gets dark."], True),
        ([ENGLISH, CODE, "| a | b |\n|---|---|\n| 1 | 2 |"], True),
        ([ENGLISH] * 20 + [FRENCH], True),
        ([FRENCH], False),
        ([DUTCH], False),
        ([CHINESE], False),
        ([ENGLISH, ENGLISH, FRENCH], False),
        ([ENGLISH] * 5 + [CHINESE], False),
        (["12 34"], False),
        ([], False),
    ],
)
def test_only_english_is_taken_for_english(passages, expected):
    assert is_english(passages) is expected


@pytest.mark.parametrize(("other", "model"), [(ENGLISH, "english"), (FRENCH, "multilingual")])
async def test_the_first_batch_chooses_the_embedder_for_good(shelf, other, model):
    collection = await shelf.collection({"readme.md": ENGLISH, "other.md": other})
    await shelf.add(collection, {"later.md": CHINESE})
    assert (await shelf.library.collections.load(collection.id)).index.embedder.model == model


def wider_for_multilingual(request):
    """With another width, vectors of the two embedders couldn't mix unnoticed."""
    if request.body["model"] != "multilingual":
        return None
    rows = [[*vector(text), 0.0] for text in request.body["input"]]
    return {"data": [{"index": n, "embedding": row} for n, row in enumerate(rows)]}


async def test_switching_the_embedder_rebuilds_from_stored_text_while_search_works(shelf, provider):
    provider.script(wider_for_multilingual, route="embeddings")
    collection = await shelf.collection({f"{n}.md": f"{ENGLISH} Stop{n}x." for n in range(50)})
    old_index = await shelf.stored("indexes/")
    await shelf.library.collections.rebuild(shelf.owner, collection.id, embedder=MULTILINGUAL)
    added = 0
    while await shelf.wave():
        [best, *_] = await shelf.search(collection, "stop7x")
        assert best.path == "7.md" and best.cosine is not None
        if added < 5:
            await shelf.send(collection, {f"new{added}.md": f"Halt{added}x is new."})
            added += 1

    collection = await shelf.library.collections.load(collection.id)
    assert (collection.index.embedder, collection.next_index) == (MULTILINGUAL, None)
    for number in range(5):
        [best, *_] = await shelf.search(collection, f"halt{number}x")
        assert best.path == f"new{number}.md" and best.cosine > 0.3
    assert {each.revisions for each in (await shelf.documents(collection)).values()} == {1}
    assert old_index and old_index.keys().isdisjoint(await shelf.stored("indexes/"))


async def test_a_rebuild_with_the_same_embedder_embeds_nothing(shelf, provider):
    collection = await shelf.collection({"a.md": ENGLISH})
    calls = len(provider.requests)
    await shelf.library.collections.rebuild(shelf.owner, collection.id)
    await shelf.drain()
    assert len(provider.requests) == calls
    assert (await shelf.library.collections.load(collection.id)).index.id != collection.index.id
    assert await shelf.search(collection, "railway")


async def test_a_failed_switch_says_why_and_keeps_the_old_index(shelf, provider):
    collection = await shelf.collection({"a.md": ENGLISH})
    refusal = Fail(401, "Wrong key.")
    provider.script(lambda r: refusal if r.body["model"] != "english" else None, route="embeddings")
    await shelf.library.collections.rebuild(shelf.owner, collection.id, embedder=MULTILINGUAL)
    await shelf.drain()
    after = await shelf.library.collections.load(collection.id)
    assert (after.index, after.next_index) == (collection.index, None)
    assert "credentials" in after.rebuild_error
    assert (await shelf.document(collection, "a.md")).status == "ready"
    assert await shelf.search(collection, "railway")
