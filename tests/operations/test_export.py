import pytest

from stepwell.wiring.tick import tick
from tests.support.provider import Call, Fail, Say, rounds

EXPORT = "/api/operations/export"


def attributes(holder):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in holder.attributes}


async def export(harness):
    """Takes up now what would be due within minutes: scoring, then counting, then sending."""
    for _ in range(2):
        await tick(harness.app, restart=True)
    await tick(harness.app)


async def test_a_task_of_several_rounds_arrives_as_one_connected_trace(desk, provider, receiver):
    headers = {"Authorization": "Basic c2VjcmV0"}
    saved = await desk.admin.ok("PUT", EXPORT, url=receiver.url, headers=headers)
    await desk.open()
    searches = [Say(calls=[Call("search_knowledge", {"query": q})]) for q in ("pump", "fan")]
    provider.script(rounds(*searches, Say("Two and five.", usage=(70, 3))), role="chat")
    task = await desk.ask("How long are the warranties?")
    assert receiver.spans == []
    await export(desk.harness)
    await export(desk.harness)

    spans = {span.span_id: span for span in receiver.spans}
    [root] = [span for span in receiver.spans if not span.parent_span_id]
    assert len(spans) == len(receiver.spans)
    assert {span.trace_id.hex() for span in receiver.spans} == {task["trace_id"]}
    for span in receiver.spans:
        assert span is root or span.parent_span_id in spans
        assert root.start_time_unix_nano <= span.start_time_unix_nano <= span.end_time_unix_nano
        assert span.end_time_unix_nano <= root.end_time_unix_nano
    calls = [attributes(span) for span in receiver.spans if span.name == "chat scripted"]
    assert [call["stepwell.round"] for call in calls] == [1, 2, 3]
    assert (calls[2]["gen_ai.usage.input_tokens"], calls[2]["gen_ai.request.model"]) == (
        70,
        "scripted",
    )
    assert root.name == "invoke_agent default"
    holders = [spans[s.parent_span_id].name for s in receiver.spans if s.name == "retrieval fusion"]
    assert holders[1:] == ["execute_tool search_knowledge"] * 2
    assert set(receiver.keys) == {"Basic c2VjcmV0"} and "c2VjcmV0" not in str(saved)


@pytest.mark.parametrize("content", [False, True])
async def test_content_goes_only_when_switched_on(desk, provider, receiver, assess, content):
    await desk.admin.ok("PUT", EXPORT, url=receiver.url, **({"content": True} if content else {}))
    await desk.open()
    search = Say("saidfirst", calls=[Call("search_knowledge", {"query": "Kestrel sought"})])
    provider.script(rounds(search, Fail(400, "providerquoted")), role="chat")
    task = await desk.ask("asked of the Kestrel pump")
    await tick(desk.harness.app, restart=True)
    marks = [{"of": "quality", "by": "judge", "score": 0.5, "reason": "judgewrote"}]
    await assess(task["id"], marks=marks, feedback={"admin": {"rating": "down", "text": "moaned"}})
    await export(desk.harness)

    sent = b"".join(receiver.bodies).decode(errors="replace")
    words = ["asked of", "saidfirst", "sought", "litres", "kestrel.md", "providerquoted"]
    words += ["judgewrote", "moaned"]
    assert "stepwell.score.quality" in sent
    assert [word for word in words if word in sent] == (words if content else [])


async def test_scores_that_come_later_join_the_same_trace(harness, provider, receiver, assess):
    await harness.admin.ok("PUT", EXPORT, url=f"{receiver.url}/v1/traces/")
    provider.script(rounds("Hi."))
    task = await harness.ask("Hello")
    await export(harness)
    root, before = receiver.spans[0], len(receiver.spans)
    marks = [{"of": "safety", "by": "judge", "score": 1, "reason": "Harmless."}]
    await assess(task["id"], marks=marks, review="done", feedback={"admin": {"rating": "down"}})
    await export(harness)

    [late] = receiver.spans[before:]
    assert (late.trace_id, late.parent_span_id) == (root.trace_id, root.span_id)
    results = map(attributes, late.events)
    scores = {r["gen_ai.evaluation.name"]: r["gen_ai.evaluation.score.value"] for r in results}
    assert scores == {"overall": 1, "safety": 1, "feedback": 0}


@pytest.mark.parametrize(("status", "kept"), [(503, True), (400, False)])
async def test_a_trace_outwaits_an_outage_but_not_a_refusal(
    harness, provider, receiver, status, kept
):
    await harness.admin.ok("PUT", EXPORT, url=receiver.url)
    provider.script(rounds("Hi."))
    receiver.status = status
    assert (await harness.ask("Hello"))["status"] == "completed"
    await export(harness)
    assert str(status) in (await harness.admin.ok("GET", EXPORT))["last_attempt"]["problem"]
    assert str(status) in (await harness.admin.post(f"{EXPORT}/test")).json()["detail"]

    receiver.status = 200
    await harness.admin.ok("POST", f"{EXPORT}/test")
    await export(harness)
    assert bool(receiver.spans) == kept


async def test_nothing_goes_from_before_export_or_of_a_deleted_conversation(
    harness, provider, receiver
):
    provider.script(rounds("Hi."))
    await harness.ask("Before")
    await tick(harness.app, restart=True)
    await harness.admin.ok("PUT", EXPORT, url=receiver.url)
    deleted = await harness.ask("Deleted")
    await harness.admin.ok("DELETE", f"/api/conversations/{deleted['conversation_id']}")
    await tick(harness.app)
    assert receiver.keys == []


async def test_saved_headers_stay_with_their_host(harness, receiver):
    admin = harness.admin
    await admin.ok("PUT", EXPORT, url=receiver.url, headers={"Authorization": "Bearer k"})
    assert (await admin.ok("PUT", EXPORT, url=receiver.url, content=True))["header_names"]
    elsewhere = receiver.url.replace("127.0.0.1", "localhost")
    assert (await admin.put(EXPORT, json={"url": elsewhere})).status_code == 422
    for bad in ("localhost:4318", "ftp://localhost", "http://me:key@localhost", "http://[", ""):
        assert (await admin.put(EXPORT, json={"url": bad, "headers": {}})).status_code == 422
    split = {"url": receiver.url, "headers": {"A": "b\r\nC: d"}}
    assert (await admin.put(EXPORT, json=split)).status_code == 422
    assert (await (await harness.member()).get(EXPORT)).status_code == 403

    await admin.ok("DELETE", EXPORT)
    assert (await admin.ok("GET", EXPORT))["url"] is None
    assert await harness.core.keyring._keys(fresh=True) == {}
