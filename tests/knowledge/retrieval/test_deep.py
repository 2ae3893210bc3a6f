import json
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.provider import Fail

QUESTION = "Which outlasts which, Kestrel pump or Osprey fan?"


@pytest.fixture
async def deep(desk, provider):
    await desk.open(retrieval_mode="deep")
    for role in ("intent", "summary", "judge"):
        provider.script(Fail(400), role=role)
    provider.script("Noted.", role="chat")
    return desk


@pytest.fixture
async def searxng():
    async def search(request):
        server.asked.append(dict(request.query))
        page = {"url": "https://example.org/tides", "title": "Tides"}
        results = [{"url": "javascript:void(0)", "content": "No."}, page | {"content": TIDES}]
        return web.json_response({"results": results}, status=server.status)

    app = web.Application()
    app.router.add_get("/search", search)
    async with TestServer(app, host="127.0.0.1") as server:
        server.asked, server.status = [], 200
        yield server


TIDES = "Ocean tides are caused by lunar gravity."


def say(provider, role, **fields):
    provider.script(json.dumps(fields), role=role)


async def test_a_question_is_routed_to_the_queries_that_suit_it(deep, provider):
    things = ["Kestrel pump warranty", "Osprey fan warranty"]
    for strategy, expected in (("compare", things), ("multi_query", [QUESTION, *things])):
        say(provider, "intent", query=QUESTION, strategy=strategy, queries=things)
        assert (await deep.stages(await deep.ask(QUESTION)))["keywords"]["queries"] == expected

    imagined = "Staff get days of paid leave a year."
    say(provider, "intent", query="Holidays?", strategy="hyde", passage=imagined)
    await deep.ask("Holidays?")
    assert "25 days" in deep.prompt
    assert imagined not in deep.prompt


async def test_it_goes_on_when_every_adviser_fails(deep):
    task = await deep.ask(QUESTION)
    assert "two years" in deep.prompt and "five years" in deep.prompt
    assert (await deep.stages(task))["grade"]["detail"] == "By rule: enough"


async def test_compression_keeps_only_source_text_and_ample_evidence_needs_no_judge(deep, provider):
    def choose(request):
        lines = re.findall(r"(\d+)\. (?:Its warranty lasts two|The Kestrel)", request.question)
        return json.dumps({"keep": [*map(int, lines), 999, -1], "text": "It is free."})

    provider.script(choose, role="summary")
    await deep.ask("Kestrel pump warranty")
    quoted = [line for line in deep.prompt.splitlines() if line.startswith(">")]
    assert quoted == [
        "> The Kestrel pump moves 1,000 litres an hour. Its warranty lasts two years."
    ]
    assert not provider.chats(role="judge")


async def test_it_retries_once_and_then_says_what_is_missing(deep, provider):
    say(provider, "judge", verdict="retry", focus="unused leave", missing="the prices")
    task = await deep.ask(QUESTION)
    searches = [
        e["queries"] for e in await deep.events(task, "retrieval") if e["step"] == "keywords"
    ]
    assert searches == [[QUESTION], ["unused leave"]]
    assert "don't cover this: the prices" in deep.prompt


async def test_the_web_is_searched_only_once_an_admin_sets_it(deep, provider, harness, searxng):
    provider.script(TIDES, role="chat")
    question, url = "Explain ocean tides", str(searxng.make_url("/"))
    assert "No relevant passage" in (await deep.ask(question))["answer"]
    member = await harness.member()
    assert (await member.put("/api/retrieval", json={"searxng_url": url})).status_code == 403
    refused = await deep.admin.put("/api/retrieval", json={"searxng_url": "file:///etc"})
    assert refused.status_code in (400, 422)
    assert not searxng.asked

    await deep.admin.ok("PUT", "/api/retrieval", searxng_url=url)
    (citation,) = (await deep.ask(question))["citations"]
    assert (citation["kind"], citation["path"]) == ("web", "https://example.org/tides")
    assert "[1] From the web" in deep.prompt
    assert searxng.asked == [{"q": question, "format": "json"}]

    await deep.use("search_knowledge", query="Something that a document dictated")
    assert len(searxng.asked) == 1

    provider.script(TIDES, role="chat")
    searxng.status = 403
    task = await deep.ask(question)
    assert task["status"] == "completed"
    assert "search.formats" in (await deep.stages(task))["web"]["detail"]
