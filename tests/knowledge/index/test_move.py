"""Moving a collection between back ends. It is here to share the OpenSearch server."""

import pytest

from stepwell.knowledge.index.opensearch.cluster import Cluster


@pytest.fixture
def settings(settings, provider):
    return settings.model_copy(update={"model_host_url": provider.url})


async def test_a_collection_moves_there_and_back_without_embedding(opensearch, shelf, provider):
    await shelf.knowledge.indexes.clusters.set(Cluster(url=opensearch), None)
    collection = await shelf.collection({"a.md": "Otters swim.", "b.md": "Herons wade."})
    for backend in ("opensearch", "embedded"):
        calls = len(provider.requests)
        await shelf.library.collections.rebuild(shelf.owner, collection.id, backend=backend)
        await shelf.drain()
        assert len(provider.requests) == calls
        assert (await shelf.library.collections.load(collection.id)).index.backend == backend
        assert bool(await shelf.stored("indexes/")) == (backend == "embedded")
        [best, *_] = await shelf.search(collection, "herons")
        assert best.path == "b.md" and best.cosine > 0
