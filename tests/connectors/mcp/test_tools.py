import re

from stepwell.connectors.mcp import session
from tests.connectors.mcp.desk import LONG_NAME
from tests.support.provider import Call, Say, rounds

ADD = Call("mcp__desk__add", {"a": 2, "b": 3}, id="sum")


def results(request):
    return "\n".join(request.results).partition("\n\n<working_note>")[0]


def calls_then_repeats(provider, *calls):
    """The model makes the calls, and answers with their results."""
    provider.script(lambda r: results(r) if r.round else Say(calls=calls), role="chat")


async def approve(harness, task):
    await harness.admin.ok("POST", f"/api/tasks/{task['id']}/approvals/sum", approve=True)
    await harness.run()
    return await harness.admin.task(task["id"])


async def test_a_call_waits_for_approval_and_only_then_reaches_the_server(
    harness, provider, add, desk
):
    await add()
    calls_then_repeats(provider, ADD)
    before = desk.requests

    task = await harness.ask("Add them")
    assert (task["status"], desk.requests) == ("waiting", before)

    assert (await approve(harness, task))["answer"] == "5"
    assert desk.ledger == [(2, 3)]
    logs = [
        d["text"] for _, kind, d in await harness.admin.events(task["id"]) if kind == "tool_log"
    ]
    assert logs == ["Carrying the one\n"]


async def test_a_tool_switched_off_is_not_offered_nor_run_after_an_earlier_request(
    harness, provider, add, desk
):
    path = await add()
    calls_then_repeats(provider, ADD)
    task = await harness.ask("Add them")

    await harness.admin.ok("PATCH", path, permissions={"add": "deny"})

    assert "switched off" in (await approve(harness, task))["answer"]
    assert desk.ledger == []
    await harness.ask("Again")
    offered = provider.chats()[-1].tools
    assert "mcp__desk__add" not in offered and "mcp__desk__hang" in offered


async def test_a_name_over_64_characters_gets_a_stable_short_alias(harness, provider, add):
    await add(LONG_NAME)

    def alias(request):
        return next(name for name in request.tools if "reports" in name)

    provider.script(lambda r: results(r) if r.round else Say(calls=[Call(alias(r))]), role="chat")

    assert [(await harness.ask("Sum up"))["answer"] for _ in range(2)] == ["Up 4%"] * 2
    [name] = set(map(alias, provider.chats()))
    assert re.fullmatch(r"mcp__desk__[\w-]{1,53}", name)


async def test_a_dead_server_costs_a_short_wait_and_works_once_it_is_back(
    harness, provider, add, desk, monkeypatch
):
    await add("add")
    calls_then_repeats(provider, ADD)
    assert (await harness.ask("Add them"))["answer"] == "5"

    desk.stop()
    with monkeypatch.context() as patch:
        patch.setitem(session.CONNECT_SECONDS, "http", 0.2)
        task = await harness.ask("Add them")
    assert task["status"] == "completed"
    assert "desk can't be reached: no answer in 0.2 s" in task["answer"]

    desk.start()
    assert (await harness.ask("Add them"))["answer"] == "5"


async def test_errors_and_hangs_go_to_the_model_and_files_to_the_folder(harness, provider, add):
    await add("refuse", "hang", "picture", timeout=1)
    refuse = Call("mcp__desk__refuse", {"text": "closed"})
    calls_then_repeats(provider, refuse, Call("mcp__desk__hang"), Call("mcp__desk__picture"))
    conversation = await harness.admin.conversation()

    answer = (await harness.ask("Try all", conversation))["answer"]

    assert "No: closed" in answer and "didn't finish: no answer in 1 s" in answer
    folder = harness.app.workspace.folders.of_conversation(conversation)
    assert await folder.read(re.search(r"mcp/\S+png", answer)[0]) == b"\x89PNG"


async def test_a_personal_server_is_offered_to_nobody_else_nor_in_a_shared_conversation(
    harness, provider, add
):
    await add(name="own")
    await add(name="team", shared=True)
    member, conversation = await harness.member(), await harness.admin.conversation()
    provider.script(rounds("Hello"))

    async def servers(**how):
        await harness.ask("Hi", **how)
        return {name.split("__")[1] for name in provider.chats()[-1].tools if "__" in name}

    assert await servers(conversation=conversation) == {"own", "team"}
    assert await servers(person=member) == {"team"}
    await harness.admin.ok("PATCH", f"/api/conversations/{conversation}", members=[member.user_id])
    assert await servers(conversation=conversation) == {"team"}
