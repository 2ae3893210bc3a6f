import pytest

from tests.support.cloud import free_port
from tests.support.models import KEY, reply
from tests.support.provider import Fail, Provider, Say


@pytest.fixture
def form(provider):
    return {"url": provider.url, "model": "big", "key": f" {KEY}\n"}


async def test_an_admin_adds_an_endpoint_and_members_see_who_answers(harness, cloud, form):
    admin, member = harness.admin, await harness.member()
    saved = await admin.put("/api/models/endpoints/main", json=form)
    assert (await member.get("/api/model")).json()["name"] == "scripted"
    mapped = await admin.put("/api/models/roles/chat", json={"endpoints": ["main", "default"]})

    assert (await member.get("/api/model")).json()["name"] == "big"
    roles = {role["role"]: role["effective"] for role in mapped.json()["roles"]}
    assert roles["summary"] == ["main", "default"]
    assert saved.json()["endpoints"][-1]["has_key"]
    assert KEY not in saved.text + mapped.text

    assert (await admin.delete("/api/models/endpoints/main")).status_code == 409
    await admin.put("/api/models/roles/chat", json={"endpoints": []})
    assert (await admin.delete("/api/models/endpoints/main")).status_code == 200
    assert KEY not in await stored_keys(cloud)


async def stored_keys(cloud):
    store = await cloud.aws.client("secretsmanager")
    return (await store.get_secret_value(SecretId=cloud.settings.keys_secret))["SecretString"]


async def test_members_can_neither_read_nor_change_the_settings(harness, form):
    member = await harness.member()
    replies = [
        await member.get("/api/models"),
        await member.put("/api/models/endpoints/main", json=form),
        await member.delete("/api/models/endpoints/main"),
        await member.post("/api/models/endpoints/default/test"),
        await member.put("/api/models/roles/chat", json={"endpoints": []}),
        await member.put("/api/models/prices", json={"currency": "EUR", "prices": {}}),
    ]

    assert {answer.status_code for answer in replies} == {403}


async def test_a_stored_key_never_follows_an_endpoint_to_another_host(
    harness, cloud, provider, form
):
    admin = harness.admin
    await admin.put("/api/models/endpoints/main", json=form)
    await admin.put("/api/models/endpoints/main", json={"url": provider.url, "model": "bigger"})
    await admin.put("/api/models/roles/chat", json={"endpoints": ["main"]})
    await reply(cloud.models_for("ana"))
    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"

    with Provider() as elsewhere:
        moved = {"url": elsewhere.url, "model": "big"}
        assert (await admin.put("/api/models/endpoints/main", json=moved)).status_code == 422
        assert (await admin.post("/api/models/endpoints/main/test", json=moved)).status_code == 422
        await admin.put("/api/models/endpoints/main", json=moved | {"key": ""})
        await reply(cloud.models_for("ana"))

    assert ["authorization" in request.headers for request in elsewhere.requests] == [False]
    assert KEY not in await stored_keys(cloud)


async def test_bad_settings_are_refused_without_echoing_a_key(harness, cloud, provider, form):
    admin = harness.admin
    faults = [
        {"url": "example/v1"},
        {"url": "http://127.0.0.1:port/v1"},
        {"url": f"http://me:{KEY}@127.0.0.1/v1"},
        {"url": f"{provider.url}?key={KEY}"},
        {"key": f"Bearer {KEY}"},
        {"model": " "},
        {"api_key": KEY},
        {"kind": "embed", "api": "anthropic"},
        {"window": 4096, "max_output": 4096},
    ]
    replies = [await admin.put("/api/models/endpoints/main", json=form | f) for f in faults]
    replies += [
        await admin.put("/api/models/endpoints/default", json=form),
        await admin.put("/api/models/roles/embed", json={"endpoints": ["default"]}),
        await admin.put("/api/models/prices", json={"currency": "$", "prices": {}}),
    ]

    assert [answer.status_code for answer in replies] == [422] * len(replies)
    assert KEY not in "".join(answer.text for answer in replies) + await stored_keys(cloud)


async def test_testing_an_endpoint_names_the_outcome(harness, provider, form):
    admin = harness.admin

    async def outcome(answer, **changes):
        provider.script(answer)
        tested = await admin.post("/api/models/endpoints/draft/test", json=form | changes)
        assert KEY not in tested.text
        return tested.json()["outcome"]

    assert await outcome("OK") == "connected"
    assert await outcome("OK", kind="embed") == "connected"
    assert await outcome("OK", url=f"{provider.url}/chat/completions/") == "connected"
    assert provider.requests[-1].path == "/v1/chat/completions"
    assert await outcome(Fail(401, f"Incorrect key {KEY}")) == "bad_key"
    assert await outcome(Fail(404, "The model `big` does not exist")) == "unknown_model"
    assert await outcome(Say("OK", stall_after=0), first_token_seconds=0.1) == "timeout"
    assert await outcome("OK", url=f"http://127.0.0.1:{free_port()}") == "unreachable"
    assert await outcome(Fail(500, f"Crashed on {KEY}")) == "other"
    assert "draft" not in (await admin.get("/api/models")).text

    provider.script("OK")
    assert (await admin.post("/api/models/endpoints/default/test")).json()["outcome"] == "connected"
