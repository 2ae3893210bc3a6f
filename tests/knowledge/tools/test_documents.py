import re

from stepwell.knowledge.tools import listing, reading
from stepwell.services.records import now
from tests.support.provider import Call, Say, rounds


async def test_documents_are_listed_in_pages_and_by_time_of_change(desk, monkeypatch):
    await desk.open()
    since = now().replace(tzinfo=None).isoformat()
    await desk.shelf.add(
        desk.collection, {"leave.md": "Staff get 30 days.", "bad.pdf": b"%PDF-1.4 x"}
    )
    task, changed = await desk.use(
        "list_documents", changed_since=since, answer="Two files changed."
    )
    assert re.findall(r"^\d+\. (\S+)", changed, re.M) == ["bad.pdf", "leave.md"]
    assert "failed" in changed
    assert task["answer"] == "Two files changed."

    monkeypatch.setattr(listing, "PAGE_TOKENS", 1)
    _, page = await desk.use("list_documents", start=2)
    assert re.fullmatch(r"Documents: 4\.\n2\. kestrel.md .*\n.*start=3 for the rest\.", page)


async def test_a_document_is_read_page_by_page_and_can_be_cited(desk, monkeypatch):
    monkeypatch.setattr(reading, "PAGE_TOKENS", 1_500)
    parts = [f"## Part {n}\n\n" + f"Valve {n} needs oil. " * 70 for n in range(6)]
    await desk.open({"manual.md": "\n\n".join(parts)})
    pages, start = [], 1
    while start:
        task, page = await desk.use(
            "read_document", path="manual.md", start=start, answer="Valve 5 needs oil."
        )
        pages.append(page)
        start = (more := re.search(r"start=(\d+)", page)) and int(more[1])
    assert len(pages) > 1
    assert "".join(pages).count("needs oil") == 6 * 70
    assert [citation["quote"] for citation in task["citations"]] == ["Valve 5 needs oil."]
    assert "past its end" in (await desk.use("read_document", path="manual.md", start=99))[1]


async def test_a_document_outside_the_attached_collections_cannot_be_read(desk):
    other = await desk.shelf.collection({"secret.md": "The code is 4711."}, name="other")
    await desk.open()
    for name in ("secret.md", (await desk.shelf.document(other, "secret.md")).id):
        assert "No attached document" in (await desk.use("read_document", path=name))[1]


async def test_a_query_with_half_an_emoji_fails_its_call_and_not_the_task(desk):
    await desk.open()
    task, _ = await desk.use("search_knowledge", query="leave \ud83d")
    assert task["status"] == "completed"
    assert [each["ok"] for each in await desk.events(task, "tool_end")] == [False]


async def test_a_researcher_s_sources_and_progress_reach_the_parent(desk, provider):
    await desk.open()
    fact = "The Osprey fan draws 60 watts [1]."
    asking = Say(calls=[Call("ask_knowledge", {"question": "What does the fan draw?"})])
    provider.script(rounds(asking, fact))
    searching = Say(calls=[Call("search_knowledge", {"query": "Osprey fan watts"})])
    provider.script(rounds(searching, fact), marker="for another assistant")
    task = await desk.ask("Hello")
    assert (task["answer"], task["citations"][0]["path"]) == (fact, "osprey.md")
    assert "Osprey fan watts" in (await desk.events(task, "tool_log"))[0]["text"]
