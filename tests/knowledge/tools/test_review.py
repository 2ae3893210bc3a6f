import asyncio
import json
import re
from collections import Counter

import pytest

from stepwell.knowledge.library.records import contents_of
from stepwell.knowledge.tools.review import sweep, tool
from stepwell.knowledge.tools.review.notes import Notes
from tests.support.provider import Call, Fail, Gate, Say, rounds

ASKED = {"question": "Does it renew automatically?", "fields": ["notice"]}
RENEWS = "This lease renews automatically."


def leases(count):
    terms = (RENEWS, "This lease ends on its last day.")
    return {f"lease-{n:02}.md": f"{terms[n % 2]}\nNotice is {n + 10} days." for n in range(count)}


def clerk(request):
    renews = RENEWS in request.question
    findings = [{"field": "Answer", "value": renews, "quote": RENEWS if renews else None}]
    if notice := re.search(r"Notice is (\d+ days)", request.question):
        findings.append({"field": "notice", "value": notice[1], "quote": f"notice: {notice[1]}"})
    return json.dumps({"findings": findings})


def reads(provider):
    return Counter(request.question.split()[1] for request in provider.chats(role="summary"))


async def stored(desk):
    return await desk.harness.core.table.all(Notes, contents_of(desk.collection.id), "derived#")


@pytest.fixture(autouse=True)
def _reader(provider):
    provider.script(clerk, role="summary")


async def test_every_document_gets_a_cited_row_and_failures_are_counted(desk, provider):
    await desk.open(leases(4) | {"torn.pdf": b"%PDF-1.4 x"})
    provider.script(Fail(400, "Refused."), role="summary", marker="lease-03.md")
    task, table = await desk.use("review_documents", **ASKED, answer="lease-02.md renews.")

    assert "Read 3 of 5 documents; 2 failed.\nCounts for answer: yes: 2; no: 1." in table
    assert (
        "| lease-00.md | yes [1] | 10 days [2] |\n| lease-02.md | yes [3] | 12 days [4] |" in table
    )
    assert "| lease-01.md | no (no quote) | 11 days [5] |" in table
    assert re.findall(r"\| (\S+) \| FAILED", table) == ["lease-03.md", "torn.pdf"]
    assert [(c["n"], c["quote"], c["start"]) for c in task["citations"]] == [(3, RENEWS, 0)]


async def test_only_changed_and_failed_documents_are_read_again(desk, provider):
    await desk.open(leases(4))
    provider.script("not JSON", role="summary", marker="lease-03.md")
    await desk.use("review_documents", **ASKED)
    before = reads(provider)
    provider.script(clerk, role="summary")
    await desk.shelf.add(desk.collection, {"lease-01.md": RENEWS})

    _, table = await desk.use("review_documents", **ASKED)
    assert reads(provider) - before == {"lease-01.md": 1, "lease-03.md": 1}
    assert "Read 4 of 4 documents; 0 failed.\nCounts for answer: yes: 3; no: 1." in table
    await desk.use("review_documents", question="Who signed it?")
    assert reads(provider)["lease-00.md"] == 2


async def test_deleting_a_document_or_its_collection_removes_what_was_noted(desk):
    await desk.open(leases(2))
    await desk.use("review_documents", **ASKED)
    gone, kept = await stored(desk)
    await desk.admin.ok("DELETE", f"/api/documents/{gone.document_id}")
    await desk.shelf.drain()
    assert [notes.key for notes in await stored(desk)] == [kept.key]
    await desk.admin.ok("DELETE", f"/api/collections/{desk.collection.id}")
    await desk.shelf.drain()
    assert await stored(desk) == []


async def test_a_long_document_is_read_in_pieces_over_several_lambdas(desk, provider, monkeypatch):
    monkeypatch.setattr(sweep, "PIECE_TOKENS", 800)
    monkeypatch.setattr(sweep, "WIND_DOWN_SECONDS", 10_000)
    clauses = [f"## Clause {n}\n\n" + f"Tenant {n} sweeps the yard. " * 60 for n in range(4)]
    await desk.open({"long.md": "\n\n".join([*clauses, RENEWS])})
    task, table = await desk.use("review_documents", **ASKED)

    sent = [request.question for request in provider.chats(role="summary")]
    assert "".join(sent).count("sweeps the yard") == 4 * 60
    assert len(await desk.events(task, "tool_start")) == len(sent) > 2
    assert "| long.md | yes [1] | not stated |" in table


async def test_a_review_killed_halfway_misses_none_and_reads_no_recorded_one_again(desk, provider):
    harness, gate, files = desk.harness, Gate(), leases(24)
    await desk.open(files)
    provider.script(rounds(Say(calls=[Call("review_documents", ASKED)]), "Done."), role="chat")
    provider.script(
        lambda r: Say(clerk(r), gate=gate) if len(provider.chats(role="summary")) > 12 else None,
        role="summary",
    )
    task_id = await desk.admin.say("Hello", desk.conversation)
    acting = await harness.invoke(harness.core.task_workflow.pending.pop())
    worker = asyncio.create_task(harness.invoke(acting))
    async with asyncio.timeout(60):
        while not gate.reached.is_set() or len(await stored(desk)) < 4:
            await asyncio.sleep(0.02)
    worker.cancel()
    await asyncio.gather(worker, return_exceptions=True)
    paths = {d.id: path for path, d in (await desk.shelf.documents(desk.collection)).items()}
    recorded = [paths[notes.document_id] for notes in await stored(desk)]
    assert len(recorded) < len(files)
    gate.open()
    await harness.execute(acting)

    task = await desk.admin.task(task_id)
    (ended,) = await desk.events(task, "tool_end")
    assert sorted(re.findall(r"lease-\d+\.md", ended["output"])) == list(files)
    assert "Read 24 of 24" in ended["output"]
    assert {reads(provider)[path] for path in recorded} == {1}


async def test_a_table_too_long_for_the_model_is_paged_and_logged_whole(
    desk, provider, monkeypatch
):
    monkeypatch.setattr(tool, "PAGE_TOKENS", 100)
    await desk.open(files := leases(8))
    task, first = await desk.use("review_documents", **ASKED)
    assert "Counts for answer: yes: 4; no: 4." in first.replace("no: 4; yes: 4", "yes: 4; no: 4")
    log = "".join(event["text"] for event in await desk.events(task, "tool_log"))
    assert sorted(re.findall(r"lease-\d+\.md", log)) == list(files)

    start = int(re.search(r"Only rows 1 to \d+ of 8 .*start=(\d+)", first)[1])
    _, rest = await desk.use("review_documents", **ASKED, start=start)
    assert sorted(re.findall(r"lease-\d+\.md", first + rest)) == list(files)
    assert reads(provider).total() == 8


async def test_a_costly_review_waits_for_approval_and_a_reused_one_does_not(desk, provider):
    await desk.open(leases(3))
    await desk.admin.ok("PUT", "/api/retrieval", review_approval_tokens=500)
    task, _ = await desk.use("review_documents", **ASKED)
    (asked,) = await desk.events(task, "approval")
    assert (task["status"], reads(provider)) == ("waiting", {})
    assert "Reading 3 documents will take about" in asked["reason"]

    path = f"/api/tasks/{task['id']}/approvals/{asked['call_id']}"
    await desk.admin.ok("POST", path, approve=True)
    await desk.harness.run()
    assert (await desk.use("review_documents", **ASKED))[0]["status"] == "completed"
    assert reads(provider).total() == 3


async def test_a_provider_that_keeps_failing_ends_the_review_early(desk, provider, monkeypatch):
    monkeypatch.setattr(sweep, "LANES", 1)
    monkeypatch.setattr(sweep, "OUTAGE", 2)
    await desk.open(leases(5))
    provider.script(Fail(400, "Out of order."), role="summary")
    _, output = await desk.use("review_documents", **ASKED)
    assert "keeps failing" in output
    assert len(reads(provider)) == 2
