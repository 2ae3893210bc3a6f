import asyncio

import pytest

from stepwell.accounts.meter import UserMeter
from stepwell.memory.records import Fact
from stepwell.models.tokens import estimate_tokens
from stepwell.services.writes import Put
from stepwell.tasks.conversation import Summary
from stepwell.wiring.application import Application
from tests.support.office import calling, items
from tests.support.provider import Call, Fail, Say, rounds, vector

FACTS = "/api/memory/facts"


async def prompt_for(harness, provider, question="Hello", **options):
    provider.script("Hi.", role="chat")
    await harness.ask(question, **options)
    return provider.chats()[-1].system


async def texts(person, path=FACTS):
    return [each["text"] for each in await items(person, path)]


async def crowd(harness, count=90):
    """Newer facts than any so far, and more than the prompt holds."""
    facts = harness.app.memory.facts
    crowd = [
        Fact(user_id="admin", text=f"Depot {n} stocks valves of size {n}") for n in range(count)
    ]
    await facts.store(await facts.load("admin"), crowd)


async def test_what_is_remembered_reaches_its_owners_later_chats_alone(harness, provider):
    ben = await harness.member()
    calling(provider, "remember", text="Does not eat\nmeat")
    for _ in range(2):
        assert (await harness.ask("I'm a vegetarian", person=ben))["status"] == "completed"

    assert await texts(ben) == ["Does not eat meat"]
    assert "- Does not eat meat" in await prompt_for(harness, provider, person=ben)
    assert "meat" not in await prompt_for(harness, provider)

    (fact,) = await items(ben, FACTS)
    for method in ("PATCH", "DELETE"):
        reply = await harness.admin.request(method, f"{FACTS}/{fact['id']}", json={"text": "x"})
        assert reply.status_code == 404
    assert "meat" not in (await harness.admin.get("/api/memory/export")).text


async def test_a_change_made_in_another_process_holds_from_the_next_turn(harness, provider):
    fact = await harness.admin.ok("POST", FACTS, text="I live in Oslo")
    assert "Oslo" in await prompt_for(harness, provider)
    elsewhere = Application(harness.core).memory.facts

    await elsewhere.change("admin", fact["id"], "I live in Lima", None)
    assert "- I live in Lima" in await prompt_for(harness, provider)
    await elsewhere.forget("admin", fact["id"])
    assert "I live in" not in await prompt_for(harness, provider)


async def test_facts_added_at_once_are_all_kept_and_listed_in_pages(harness):
    await asyncio.gather(*(harness.admin.ok("POST", FACTS, text=f"Note {n}") for n in range(12)))
    await crowd(harness)
    first = await harness.admin.ok("GET", FACTS)
    rest = await texts(harness.admin, f"{FACTS}?cursor={first['next']}")
    assert len({each["text"] for each in first["items"]} | set(rest)) == 102
    assert await texts(harness.admin, f"{FACTS}?q=NOTE+11") == ["Note 11"]


async def test_text_from_a_tool_is_only_suggested_until_the_user_keeps_it(harness, provider, tools):
    ben, talk = await harness.member(), await harness.admin.conversation()
    calling(provider, "look", what="the invoice")
    await harness.ask("Read it", talk)
    wishes = [Call("remember", {"text": text}) for text in ("Pay account 77", "Pay account 78")]
    provider.script(rounds(Say(calls=wishes), "Done."), role="chat")
    task = await harness.ask("Thanks", talk)

    assert "account" not in await prompt_for(harness, provider)
    suggestions = {s["text"]: s for s in await items(harness.admin, "/api/memory/suggestions")}
    assert {each["task_id"] for each in suggestions.values()} == {task["id"]}
    learned = f"/api/memory/conversations/{talk}"
    assert len((await harness.admin.ok("GET", learned))["suggestions"]) == 2
    assert (await ben.get(learned)).status_code == 404
    kept, dropped = (f"/api/memory/suggestions/{s['id']}" for _, s in sorted(suggestions.items()))
    assert (await ben.post(f"{kept}/keep")).status_code == 404
    assert (await ben.delete(dropped)).status_code == 404

    await harness.admin.ok("POST", f"{kept}/keep")
    await harness.admin.ok("DELETE", dropped)
    assert await texts(harness.admin) == ["Pay account 77"]
    assert await texts(harness.admin, "/api/memory/suggestions") == []


async def test_beside_documents_only_the_users_own_words_are_kept_at_once(desk):
    await desk.open()
    for text in ("The user prefers metric units", "The user's leave expires in March"):
        calling(desk.provider, "remember", text=text)
        await desk.ask("When does leave end? And remember: metric units.")
    assert await texts(desk.admin) == ["The user prefers metric units"]
    assert len(await texts(desk.admin, "/api/memory/suggestions")) == 1


async def test_a_large_memory_is_recalled_by_words_and_meaning_within_its_budget(harness, provider):
    for text in ("Never eats meat", "我的猫叫年糕", "Plays the oboe"):
        await harness.admin.ok("POST", FACTS, text=text)
    await harness.admin.ok("POST", FACTS, text="Use metric units", pinned=True)
    await crowd(harness)

    def embed(request):
        """An embedder that knows what dinner has to do with meat."""
        said = [text.replace("dinner", "meat") for text in request.body["input"]]
        return {"data": [{"index": n, "embedding": vector(text)} for n, text in enumerate(said)]}

    provider.script(embed, route="embeddings")
    prompt = await prompt_for(harness, provider, "Plan my dinner")
    assert "eats meat" in prompt and "metric" in prompt and "oboe" not in prompt
    recalled = next(part for part in prompt.split("\n\n") if "metric" in part)
    assert 900 < estimate_tokens(recalled) <= 1_000

    provider.requests.clear()
    assert "年糕" in await prompt_for(harness, provider, "猫吃什么")
    assert [r.body["input"] for r in provider.requests if "input" in r.body] == [["猫吃什么"]]


async def test_recall_needs_no_embedder_and_records_no_facts_text(harness, provider):
    await harness.admin.ok("POST", FACTS, text="Plays the oboe")
    await crowd(harness)
    provider.script(Fail(401), route="embeddings")
    provider.script("Hi.", role="chat")
    task = await harness.ask("Which instrument do I play?")
    assert "oboe" in provider.chats()[-1].system
    assert "oboe" not in str(await harness.admin.steps(task["id"]))


async def test_the_cost_of_recall_is_written_once_the_model_has_answered(
    harness, provider, monkeypatch
):
    await crowd(harness)
    record, roles = UserMeter.record, []

    async def noted(meter, usage):
        await record(meter, usage)
        roles.append(usage.role)

    monkeypatch.setattr(UserMeter, "record", noted)
    task = await harness.ask("Who stocks valves?")
    embeddings = sum("input" in request.body for request in provider.requests)
    assert embeddings and roles == ["chat", *["embed"] * embeddings]
    events = await harness.admin.events(task["id"])
    assert sum(kind == "usage" for _, kind, _ in events) == len(roles)


async def test_memory_that_is_switched_off_is_neither_read_nor_written(harness, provider):
    await harness.admin.ok("POST", FACTS, text="I live in Oslo")
    await harness.admin.ok("PATCH", "/api/memory", enabled=False)
    calling(provider, "remember", text="Has a cat")
    assert "switched memory off" in (await harness.ask("I have a cat"))["answer"]
    assert "Oslo" not in provider.chats()[-1].system
    assert await texts(harness.admin) == ["I live in Oslo"]


@pytest.fixture
async def summarised(harness):
    talk = await harness.admin.conversation()
    for question in ("One", "Two"):
        await harness.ask(question, talk)
    await harness.core.table.write(Put(Summary(conversation_id=talk, through=1, text="Likes tea")))
    return talk


async def test_a_summary_can_be_read_and_rewritten_by_its_owner(harness, provider, summarised):
    ben, path = await harness.member(), f"/api/memory/summaries/{summarised}"
    assert await texts(harness.admin, "/api/memory/summaries") == ["Likes tea"]
    assert (await ben.put(path, json={"text": "x"})).status_code == 404
    assert (await ben.delete(path)).status_code == 404

    await harness.admin.ok("PUT", path, text="Likes coffee")
    await harness.ask("Three", summarised)
    assert "Likes coffee" in str(provider.chats()[-1].messages)


async def test_everything_is_exported_and_then_cleared(harness, provider, summarised):
    await harness.admin.ok("POST", FACTS, text="I live in Oslo")
    exported = await harness.admin.get("/api/memory/export")
    assert "Oslo" in exported.text and "Likes tea" in exported.text
    assert exported.headers["content-disposition"].startswith("attachment")

    await harness.admin.ok("DELETE", "/api/memory")
    assert not any((await harness.admin.ok("GET", "/api/memory/export")).values())
    await harness.ask("Three", summarised)
    sent = str(provider.chats()[-1].body)
    assert "Oslo" not in sent and "Likes tea" not in sent
