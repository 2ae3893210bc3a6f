import pytest

from stepwell.connectors.fetch import HttpFetch
from tests.support.provider import Call, Say

PAGE = """<title>Pump manual</title><nav><a href="/">Home</a></nav><main><h1>Service</h1>
<p>The seal must be replaced every 400 hours. See <a href="parts#seal">the parts</a>.</p>
<table><tr><th>Part</th><th>Price</th></tr><tr><td>Seal</td><td>12</td></tr></table>
<script>track()</script></main>"""


@pytest.fixture
async def fetch(harness, provider, guard, site):
    """Has the model fetch a path of the site, and returns what it was given."""
    harness.registry.add_tools(HttpFetch(guard))

    async def fetch(path, **more):
        call = Call("http_fetch", {"url": f"http://wiki.test:{site.port}{path}", **more})
        answer = "The seal must be replaced every 400 hours [1]."
        provider.script(lambda r: answer if r.round else Say(calls=[call]), role="chat")
        fetch.task = await harness.ask("Look it up")
        return "".join(provider.chats()[-1].results)

    return fetch


@pytest.fixture
async def allowed(harness, guard):
    await guard.allow(["wiki.test"])
    await harness.admin.ok("PUT", "/api/tools/http_fetch", permission="allow")


async def test_it_asks_before_it_looks_at_the_address(harness, provider, fetch, names, site):
    await fetch("/")
    assert (fetch.task["status"], names.asked) == ("waiting", [])

    task = fetch.task["id"]
    [asked] = [data for _, kind, data in await harness.admin.events(task) if kind == "approval"]
    await harness.admin.ok("POST", f"/api/tasks/{task}/approvals/{asked['call_id']}", approve=True)
    await harness.run()

    assert "private network" in provider.chats()[-1].results[0]
    assert site.visits == []


async def test_a_page_comes_as_markdown_with_its_links_and_can_be_cited(fetch, allowed, site):
    site.serve("/manual/pump", PAGE)

    given = await fetch("/manual/pump")

    assert "> # Service" in given and "> | Seal | 12 |" in given
    assert f"the parts: http://wiki.test:{site.port}/manual/parts" in given
    assert "track()" not in given and "Home" not in given
    [citation] = fetch.task["citations"]
    assert (citation["kind"], citation["path"][-12:]) == ("web", "/manual/pump")


async def test_other_encodings_and_formats_are_read_or_refused_with_the_cause(fetch, allowed, site):
    site.serve("/zh", "<p>密封</p>".encode("gbk"), "text/html; charset=gbk")
    site.serve("/api", '{"stock": 7}', "application/json")
    site.serve("/blob", bytes(range(256)) * 4, "application/octet-stream")

    assert "密封" in await fetch("/zh")
    assert "stock" in await fetch("/api")
    assert not (await fetch("/blob")).startswith("[1]")


async def test_a_long_page_comes_in_parts_that_lose_nothing(fetch, allowed, site):
    lines = [f"Line number {n} of the log." for n in range(1000)]
    site.serve("/log.txt", "\n".join(lines), "text/plain")

    parts = [await fetch("/log.txt", part=part) for part in (1, 2, 3)]

    assert "part 1 of 2" in parts[0] and "last part of this page is 2" in parts[2]
    assert [line[2:] for line in "\n".join(parts).split("\n") if line.startswith("> ")] == lines
