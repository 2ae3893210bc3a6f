import pytest

from stepwell.models.embedders import Embedder
from stepwell.models.errors import BadOutput, NotConfigured, Transient
from tests.support.models import serve
from tests.support.provider import Fail, vector

BAG = Embedder(endpoint="default-embed", model="bag")


def embeddings(*vectors):
    return {"data": [{"index": index, "embedding": v} for index, v in vectors]}


async def test_many_texts_go_in_batches_and_come_back_in_order(models, provider, usages):
    texts = [f"text {n}" for n in range(150)]

    assert await models.default_embedder(english=True) == BAG
    assert await models.embed(BAG, texts) == [vector(text) for text in texts]
    assert sorted(len(request.body["input"]) for request in provider.requests) == [22, 64, 64]
    assert {usage.role for usage in usages} == {"embed"}


async def test_vectors_are_placed_by_their_index(models, provider):
    provider.script(embeddings((1, [2]), (0, [1])), route="embeddings")

    assert await models.embed(BAG, ["a", "b"]) == [[1], [2]]


@pytest.mark.parametrize(
    "answer",
    [
        embeddings((0, [1])),
        embeddings((0, [1]), (1, [1, 2])),
        embeddings((0, [1]), (1, [float("nan")])),
        {"status": "ok"},
    ],
)
async def test_a_wrong_set_of_vectors_is_refused(models, provider, answer):
    provider.script(answer, route="embeddings")

    with pytest.raises(BadOutput):
        await models.embed(BAG, ["a", "b"])


async def test_a_provider_with_smaller_limits_gets_smaller_requests(models, provider):
    def strict(request):
        if len(request.body["input"]) > 2:
            return Fail(400, "batch size is invalid")
        too_long = max(map(len, request.body["input"])) > 500
        return Fail(400, "exceeds the maximum context length") if too_long else None

    provider.script(strict, route="embeddings")

    vectors = await models.embed(BAG, ["a", "b", "c", "word " * 150, "e"])

    assert vectors == [vector(text) for text in ["a", "b", "c", "word", "e"]]


async def test_a_query_gives_up_sooner_than_documents(models, provider):
    provider.script(lambda r: Fail(503) if r.attempt < 3 else None, route="embeddings")

    with pytest.raises(Transient):
        await models.embed(BAG, ["a query"], purpose="query")
    assert await models.embed(BAG, ["a document"]) == [vector("a document")]


async def test_only_the_same_model_stands_in_for_an_embedder(cloud, provider):
    await serve(cloud, "embed", other={"url": provider.url, "kind": "embed"})
    provider.script(lambda r: Fail(500) if r.path.startswith("/v1") else None, route="embeddings")
    with pytest.raises(Transient):
        await cloud.models_for("ana").embed(BAG, ["a"])

    mirror = {"url": provider.url.replace("v1", "mirror"), "kind": "embed", "model": "bag"}
    await serve(cloud, "embed", mirror=mirror)

    assert await cloud.models_for("ana").embed(BAG, ["a"]) == [vector("a")]
    assert {request.body["model"] for request in provider.requests} == {"bag"}


async def test_a_collection_keeps_its_model_when_the_endpoint_changes(models, provider):
    await models.embed(Embedder(endpoint="default-embed", model="nomic-embed-text"), ["a"], "query")

    assert provider.requests[0].body == {"model": "nomic-embed-text", "input": ["search_query: a"]}
    with pytest.raises(NotConfigured, match="is gone"):
        await models.embed(Embedder(endpoint="removed", model="old"), ["a"])


async def test_rerank_scores_come_in_the_order_of_the_texts(cloud, models, provider):
    await serve(cloud, "rerank", ranker={"url": provider.url, "kind": "rerank"})

    scores = await models.rerank("red fox", ["blue whale", "red fox", "red car"])

    assert scores == pytest.approx([0, 1, 0.5])
