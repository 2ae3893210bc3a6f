from base64 import b64encode

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from pydantic import ValidationError

from stepwell.errors import Invalid, Unavailable
from stepwell.knowledge.index.opensearch.cluster import Cluster
from stepwell.services.secrets import Secret
from tests.support.cloud import free_port

PASSWORD = "pass:wörd@/"


@pytest.fixture
def settings(settings, provider):
    return settings.model_copy(update={"model_host_url": provider.url})


@pytest.fixture
async def guarded():
    """A cluster with no indexes, behind basic auth."""

    async def answer(request):
        expected = "Basic " + b64encode(f"ada:{PASSWORD}".encode()).decode()
        allowed = request.headers.get("Authorization") == expected
        return web.json_response({}, status=200 if allowed else 401)

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    async with TestServer(app, host="127.0.0.1") as server:
        yield Cluster(url=str(server.make_url("")), auth="basic", username="ada")


async def test_the_password_lives_in_the_keyring_only_while_it_is_used(cloud, indexes, guarded):
    keyring = Secret(cloud.aws, cloud.settings.keys_secret)
    await indexes.clusters.set(guarded, PASSWORD)
    await indexes.clusters.set(guarded, None)

    await (await indexes.clusters.connection()).check()
    assert (await keyring.read(fresh=True)).count("pass:w") == 1

    await indexes.clusters.unset()
    assert await keyring.read(fresh=True) == "{}"
    with pytest.raises(Invalid, match="No OpenSearch cluster"):
        await indexes.require("opensearch")
    with pytest.raises(Unavailable, match="No OpenSearch cluster"):
        await indexes.open("opensearch", "one").reader()


async def test_a_cluster_that_doesnt_work_is_refused_and_the_old_one_kept(indexes, guarded):
    await indexes.clusters.set(guarded, PASSWORD)
    elsewhere = guarded.model_copy(update={"url": f"http://127.0.0.1:{free_port()}"})
    bad_certificate = guarded.model_copy(update={"ca_certificate": "not one"})

    for cluster, password, cause in [
        (guarded, "wrong", "refused our credentials"),
        (elsewhere, PASSWORD, "can't be reached"),
        (elsewhere, None, "needs a password"),
        (bad_certificate, None, "PEM"),
    ]:
        with pytest.raises(Invalid, match=cause):
            await indexes.clusters.set(cluster, password)

    assert await indexes.clusters.current() == guarded


async def test_an_index_that_the_cluster_lost_is_an_error_until_it_is_rebuilt(opensearch, shelf):
    indexes, collections = shelf.knowledge.indexes, shelf.library.collections
    await indexes.clusters.set(Cluster(url=opensearch), None)
    collection = await shelf.collection({"a.md": "Otters swim."})

    async def rebuild():
        await collections.rebuild(shelf.owner, collection.id, backend="opensearch")
        await shelf.drain()

    await rebuild()
    await indexes.open("opensearch", (await collections.load(collection.id)).index.id).drop()
    with pytest.raises(Unavailable, match="Rebuild"):
        await shelf.search(collection, "otters")

    await rebuild()
    assert len(await shelf.search(collection, "otters")) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"url": "localhost:9200"},
        {"url": "http://localhost:port"},
        {"url": "https://ada:secret@localhost"},
        {"url": "https://localhost", "auth": "basic"},
        {"url": "https://localhost", "auth": "sigv4"},
        {"url": "https://localhost", "serverless": True},
    ],
)
def test_an_incomplete_or_unsafe_setting_is_refused(fields):
    with pytest.raises(ValidationError):
        Cluster(**fields)
