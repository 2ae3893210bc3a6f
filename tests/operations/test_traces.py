import asyncio
from datetime import datetime

from stepwell.models.messages import ChatRequest, UserMessage
from tests.support.provider import Call, Fail, Say, rounds


async def trace_of(harness, task):
    return await harness.admin.ok("GET", f"/api/tasks/{task['id']}/trace")


def of_kind(trace, kind):
    return [span for span in trace["spans"] if span["kind"] == kind]


def seconds(span):
    start, end = (datetime.fromisoformat(span[edge]) for edge in ("started_at", "ended_at"))
    return (end - start).total_seconds()


async def test_each_round_and_tool_call_is_a_span(harness, provider, tools):
    first = Say(calls=[Call("look", {"what": "up"}), Call("absent")], usage=(11, 4))
    provider.script(rounds(first, Say("Blue.", first_token=0.1, usage=(20, 2))))
    task = await harness.ask("What colour?")

    trace = await trace_of(harness, task)
    root, (one, two) = trace["spans"][0], of_kind(trace, "model")
    look, absent = of_kind(trace, "tool")
    assert trace["trace_id"] == task["trace_id"]
    assert (root["input"], root["output"], root["status"]) == ("What colour?", "Blue.", "ok")
    assert (one["round"], one["input"], one["usage"]["input_tokens"]) == (1, "What colour?", 11)
    assert (two["round"], two["output"], two["usage"]["model"]) == (2, "Blue.", "scripted")
    assert "look did up" in two["input"] and 0.1 <= seconds(two) < seconds(root)
    assert (look["input"], look["output"]) == ('{"what": "up"}', "look did up")
    assert absent["status"] == "error" and "absent" in absent["error"]
    assert one["ended_at"] <= look["started_at"] <= look["ended_at"] <= two["started_at"]


async def test_calls_that_run_side_by_side_keep_their_own_children(harness, provider, tools):
    both_began = asyncio.Barrier(2)

    async def summarise(call, args):
        await both_began.wait()
        request = ChatRequest(messages=(UserMessage(content=args.what),))
        return await call.turn.models.complete("summary", request)

    tools.look.behaviour = summarise
    calls = [Call("look", {"what": "1"}), Call("look", {"what": "2"})]
    provider.script(rounds(Say(calls=calls), "Done."), role="chat")
    provider.script(lambda asked: Say("Short.", usage=(int(asked.question), 1)), role="summary")

    trace = await trace_of(harness, await harness.ask("Go"))
    inputs = {span["id"]: span["input"] for span in of_kind(trace, "tool")}
    assert {
        span["usage"]["input_tokens"]: inputs[span["parent_id"]]
        for span in trace["spans"]
        if span["name"] == "summary"
    } == {1: '{"what": "1"}', 2: '{"what": "2"}'}


async def test_retrieval_stages_stand_under_their_search_and_score_its_evidence(desk, provider):
    await desk.open()
    provider.script(rounds("Staff get 25 days of paid leave a year [1]."), role="chat")
    trace = await trace_of(desk.harness, await desk.ask("How many days of paid leave?"))

    [search] = of_kind(trace, "prepare")
    stages = {span["name"]: span for span in of_kind(trace, "retrieval")}
    assert {span["parent_id"] for span in stages.values()} == {search["id"]}
    assert stages["keywords"]["started_at"] == stages["vectors"]["started_at"]
    assert list(stages).index("vectors") < list(stages).index("fusion")
    best = trace["sources"][0]
    assert (best["n"], best["source"]["path"], best["cited"]) == (1, "leave.md", True)
    assert best["score"] > 0


async def test_a_broken_stream_and_a_wait_for_approval_both_show(harness, provider, tools):
    def script(request):
        if request.round == 0:
            return Say(calls=[Call("mail", {"what": "it"}, id="one")])
        return Say("Sent it off.", cut_after=2 if request.attempt == 0 else None)

    provider.script(script)
    task = await harness.ask("Mail it")
    assert (await trace_of(harness, task))["spans"][0]["status"] == "unfinished"
    await harness.admin.ok("POST", f"/api/tasks/{task['id']}/approvals/one", approve=True)
    await harness.run()

    trace = await trace_of(harness, task)
    tries = [(span["round"], span["status"]) for span in of_kind(trace, "model")]
    assert tries == [(1, "ok"), (2, "error"), (2, "ok")]
    assert len(of_kind(trace, "approval")) == 1


async def test_a_failed_task_has_its_error_and_only_its_readers_see_it(harness, provider):
    provider.script(lambda _: Fail(401))
    member = await harness.member()
    task = await harness.ask("Hello", person=member)

    root = (await member.ok("GET", f"/api/tasks/{task['id']}/trace"))["spans"][0]
    assert (root["status"], root["error"]) == ("error", task["error"])
    assert (await harness.admin.get(f"/api/tasks/{task['id']}/trace")).status_code == 404
