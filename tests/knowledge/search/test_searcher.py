"""Documents go straight into the table and the index here, so a test can set the two apart."""

import pytest

from stepwell.accounts.access import Access
from stepwell.errors import Unavailable
from stepwell.knowledge.index.embedded.snapshot import Snapshot
from stepwell.knowledge.library.records import Collection, Document, IndexRef, document_id_for
from stepwell.knowledge.library.search_settings import SearchSettings
from stepwell.knowledge.search.types import Query
from stepwell.services.writes import Delete, Put
from stepwell.wiring.knowledge import Knowledge
from tests.knowledge.index.entries import entry
from tests.support.provider import Fail

FILES = {
    "rent.md": "Rent is due on the first day of each month.",
    "deposit.md": "The deposit equals two months of rent, and is returned within thirty days.",
    "pets.md": "Cats are welcome, but dogs need written consent.",
}


@pytest.fixture
def settings(settings, provider):
    return settings.model_copy(update={"model_host_url": provider.url})


class Desk:
    def __init__(self, cloud):
        self.table = cloud.table
        self.knowledge = Knowledge(cloud)
        self.models = cloud.models_for("ada")
        self.stages = []

    async def collection(self, files, **search):
        index = IndexRef(backend="embedded", embedder=await self.models.default_embedder(True))
        collection = Collection(
            name="c", access=Access(owner="ada"), index=index, search=SearchSettings(**search)
        )
        await self.index(collection, {path: [text] for path, text in files.items()})
        documents = [
            Document(id=document_id_for(collection.id, path), path=path, current="1")
            for path in files
        ]
        await self.table.write(Put(collection), *map(Put, documents))
        return collection

    async def index(self, collection, files, revision="1"):
        entries = [
            entry(document_id_for(collection.id, path), *texts, revision=revision)
            for path, texts in files.items()
        ]
        await self.knowledge.indexes.open("embedded", collection.index.id).commit(entries)

    async def search(self, collections, *queries, **options):
        async def listen(stage):
            self.stages.append(stage)

        self.stages.clear()
        asked = [Query(text=each) if isinstance(each, str) else each for each in queries]
        searcher = self.knowledge.searcher
        return await searcher.search(collections, asked, self.models, listener=listen, **options)


@pytest.fixture
def desk(cloud):
    return Desk(cloud)


def paths(results):
    return [hit.path for hit in results.hits]


def key_of(collection, path):
    return Document.at(document_id_for(collection.id, path))


async def test_each_stage_reports_its_evidence_and_hits_carry_raw_signals(desk):
    lease = await desk.collection(FILES)

    results = await desk.search([lease], "when is rent due")

    assert paths(results) == ["rent.md", "deposit.md", "pets.md"]
    assert [s.name for s in desk.stages] == ["keywords", "vectors", "fusion", "diversity", "merge"]
    assert all(stage.evidence[0].path == "rent.md" for stage in desk.stages)
    best, *_, worst = results.hits
    assert (best.coverage, worst.coverage, worst.bm25) == (1, 0, None)
    assert best.cosine > 0.3 > worst.cosine


async def test_words_that_stand_together_as_in_the_query_win(desk):
    files = {"a.md": "The fee for late notice.", "b.md": "The notice for late fee."}
    lease = await desk.collection(files)

    assert paths(await desk.search([lease], "late fee"))[0] == "b.md"
    assert paths(await desk.search([lease], "late notice"))[0] == "a.md"


async def test_nothing_to_search_finds_nothing(desk):
    unread = Collection(name="new", access=Access(owner="ada"))

    assert paths(await desk.search([], "rent")) == []
    assert paths(await desk.search([unread, await desk.collection({})], "rent")) == []


async def test_keywords_serve_and_say_so_when_the_embedder_fails(desk, provider):
    lease = await desk.collection(FILES)
    provider.script(Fail(400), route="embeddings")

    results = await desk.search([lease], "dogs")

    assert paths(results) == ["pets.md"]
    assert "vectors failed" in results.warnings[0]
    assert [stage.name for stage in desk.stages if stage.failed] == ["vectors"]


async def test_vectors_serve_when_keywords_fail_and_only_both_failing_is_an_error(
    desk, provider, monkeypatch
):
    async def fail(*_):
        raise Unavailable("The shard is down.")

    lease = await desk.collection(FILES)
    monkeypatch.setattr(Snapshot, "match", fail)

    results = await desk.search([lease], "dogs")
    assert paths(results)[0] == "pets.md"
    assert "The shard is down." in results.warnings[0]

    provider.script(Fail(400), route="embeddings")
    with pytest.raises(Unavailable):
        await desk.search([lease], "dogs")


async def test_a_collection_that_is_down_leaves_the_others_serving(desk):
    lease = await desk.collection(FILES)
    unreachable = lease.index.model_copy(update={"backend": "opensearch"})
    down = Collection(name="down", access=lease.access, index=unreachable)

    results = await desk.search([down, lease], "dogs")

    assert paths(results)[0] == "pets.md"
    assert "OpenSearch" in results.warnings[0]


async def test_a_deleted_document_is_gone_at_once_from_hits_and_evidence(desk):
    lease = await desk.collection(FILES)
    await desk.table.write(Delete(key_of(lease, "pets.md")))

    results = await desk.search([lease], "dogs and rent")

    assert sorted(paths(results)) == ["deposit.md", "rent.md"]
    assert not any("dogs" in hit.text for stage in desk.stages for hit in stage.evidence)


async def test_search_switches_to_a_new_revision_in_one_step(desk):
    lease = await desk.collection(FILES)
    await desk.index(lease, {"rent.md": ["Rent is due weekly."]}, revision="2")

    async def texts():
        hits = (await desk.search([lease], "rent due weekly")).hits
        return [hit.text for hit in hits if hit.path == "rent.md"]

    assert await texts() == [FILES["rent.md"]]
    await desk.table.change(
        Document, key_of(lease, "rent.md"), lambda d: setattr(d, "current", "2")
    )
    assert await texts() == ["Rent is due weekly."]


async def test_stale_hits_dont_crowd_out_live_ones(desk):
    lease = await desk.collection(FILES)
    many = {f"deleted-{n}.md": ["rent"] for n in range(350)}
    await desk.index(lease, many | {"huge.md": ["rent rent"] * 500})

    assert paths(await desk.search([lease], "rent", k=2)) == ["rent.md", "deposit.md"]


async def test_a_search_follows_a_rebuild_that_ended_after_its_collection_was_loaded(desk):
    lease = await desk.collection(FILES)
    dropped = IndexRef(backend="embedded", embedder=lease.index.embedder)

    results = await desk.search([lease.model_copy(update={"index": dropped})], "dogs")

    assert paths(results)[0] == "pets.md"


async def test_an_unrelated_collection_doesnt_push_in_and_the_query_is_embedded_once(
    desk, provider
):
    recipes = await desk.collection({"soup.md": "Simmer the soup for a day.", "tea.md": "Boil."})
    lease = await desk.collection(FILES)

    results = await desk.search([recipes, lease], "what day is rent due", k=2)

    assert paths(results)[0] == "rent.md"
    assert results.hits[1].score < results.hits[0].score / 2
    assert len(provider.requests) == 1


async def test_each_query_gets_its_best_passage_before_any_gets_a_second(desk):
    lease = await desk.collection(FILES | {"late.md": "Rent that is overdue is still due."})

    results = await desk.search([lease], "rent due", "consent for snakes or lizards", k=2)

    assert "pets.md" in paths(results)


async def test_an_imagined_answer_is_embedded_in_place_of_the_query(desk):
    lease = await desk.collection(FILES)

    results = await desk.search([lease], Query(text="animals?", embed_as="Cats and dogs welcome"))

    assert paths(results)[0] == "pets.md"


async def test_a_copy_falls_below_a_passage_that_says_something_else(desk):
    text = "Rent is due on the first day."
    lease = await desk.collection(
        {"a.md": text, "b.md": text, "c.md": "Late rent is due with a fee of five percent."},
        match="keywords",
    )

    plain = await desk.search([lease], "rent due", overrides=SearchSettings(diversity=0))
    varied = await desk.search([lease], "rent due")

    assert (paths(plain).index("c.md"), paths(varied).index("c.md")) == (2, 1)


async def test_reranking_is_a_collections_choice_and_its_failure_is_survived(desk, provider):
    def prefer_cats(request):
        scores = [float("Cats" in text) for text in request.body["documents"]]
        return {"results": [{"index": n, "relevance_score": s} for n, s in enumerate(scores)]}

    plain, reranked = await desk.collection(FILES), await desk.collection(FILES, rerank=True)
    provider.script(prefer_cats, route="rerank")
    assert paths(await desk.search([plain], "rent due"))[0] == "rent.md"
    assert paths(await desk.search([reranked], "rent due"))[0] == "pets.md"

    provider.script(Fail(400), route="rerank")
    results = await desk.search([reranked], "rent due")
    assert paths(results)[0] == "rent.md"
    assert "Reranking failed" in results.warnings[0]
