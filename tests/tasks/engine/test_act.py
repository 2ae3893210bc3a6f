import asyncio

import pytest

from stepwell.tasks.permissions import ToolRules
from stepwell.tasks.sources import Source
from stepwell.tasks.spec import Spec
from stepwell.tasks.task import Task
from stepwell.tasks.tools import ToolError, Unfinished
from tests.support.provider import Call, Say, rounds
from tests.support.tools import forever


def calling(*calls):
    return rounds(Say(calls=[Call(name, {"what": what}) for name, what in calls]), "Done")


async def results(harness, task):
    steps = await harness.admin.steps(task["id"])
    return [step["result"] for step in steps if step["kind"] == "call_ended"]


async def answer(harness, task, approval, approve):
    path = f"/api/tasks/{task['id']}/approvals/{approval['call_id']}"
    await harness.admin.ok("POST", path, approve=approve)
    await harness.run()
    return await harness.admin.task(task["id"])


async def test_reads_run_side_by_side_and_others_keep_their_order(harness, provider, tools):
    together = asyncio.Barrier(2)

    async def meet(call, args):
        await together.wait()

    async def dawdle(call, args):
        await asyncio.sleep(0.05 if args.what == "1" else 0)
        tools.ledger.append(f"paid {args.what}")

    tools.look.behaviour, tools.pay.behaviour, tools.look.timeout = meet, dawdle, 20
    provider.script(calling(("pay", "1"), ("pay", "2"), ("look", "a"), ("look", "b")))
    task = await harness.ask("Go")
    assert tools.ledger == ["pay 1", "paid 1", "pay 2", "paid 2", "look a", "look b"]
    assert all(result["ok"] for result in await results(harness, task))


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (Call("look", {}), "what: Field required"),
        (Call("look", {"what": 3}), "valid string"),
        (Call("look", {"what": "a", "wht": "b"}), "wht"),
        (Call("look", '{"what": "a'), "Invalid JSON"),
        (Call("teleport", {}), "There is no tool named"),
    ],
)
async def test_a_bad_call_goes_back_to_the_model_with_a_hint(harness, provider, tools, call, hint):
    provider.script(rounds(Say(calls=[call]), "Sorry"))
    assert (await harness.ask("Go"))["status"] == "completed"
    assert hint in provider.chats()[-1].messages[-1]["content"]
    assert tools.ledger == []


async def test_tool_faults_go_back_to_the_model_and_the_task_goes_on(harness, provider, tools):
    async def misbehave(call, args):
        if args.what == "slow":
            await forever(call, args)
        if args.what == "long":
            return "start" + "x" * 100_000 + "end"
        raise ToolError("Try a shorter name.") if args.what == "wrong" else KeyError("secret")

    tools.look.behaviour, tools.look.timeout = misbehave, 0.05
    provider.script(calling(*(("look", what) for what in ("slow", "long", "wrong", "bug"))))
    assert (await harness.ask("Go"))["status"] == "completed"
    slow, long, wrong, bug = [m["content"] for m in provider.chats()[-1].messages[-4:]]
    assert "Timed out" in slow
    assert (long[:5], long[-3:], len(long) < 25_000) == ("start", "end", True)
    assert wrong == "Try a shorter name."
    assert "KeyError" in bug
    assert "secret" not in bug


async def test_of_two_pending_approvals_only_the_answered_call_runs(harness, provider, tools):
    provider.script(calling(("mail", "first"), ("mail", "second"), ("pay", "after")))
    task = await harness.ask("Go")
    first, second = task["approvals"]
    assert (task["status"], tools.ledger) == ("waiting", [])
    assert (await harness.core.table.get(Task, Task.at(task["id"]))).due is None

    for _ in range(2):
        task = await answer(harness, task, second, True)
        assert (task["status"], task["approvals"]) == ("waiting", [first])
        assert tools.ledger == ["mail second"]

    task = await answer(harness, task, first, False)
    assert (task["status"], tools.ledger) == ("completed", ["mail second", "pay after"])
    assert "denied" in provider.chats()[-1].messages[-3]["content"]
    events = await harness.admin.events(task["id"])
    assert [kind for _, kind, _ in events].count("approval") == 2


async def test_an_approval_that_arrives_while_the_run_is_ending_is_not_lost(
    harness, provider, tools
):
    provider.script(calling(("mail", "it")))
    task_id = await harness.admin.say("Go")

    async def approve_before_finish(state):
        for approval in (await harness.admin.task(task_id))["approvals"] * (state.move == "finish"):
            path = f"/api/tasks/{task_id}/approvals/{approval['call_id']}"
            await harness.admin.ok("POST", path, approve=True)
        return await harness.invoke(state)

    await harness.run(approve_before_finish)
    assert (await harness.admin.task(task_id))["status"] == "completed"
    assert tools.ledger == ["mail it"]


async def test_an_approval_does_not_carry_over_to_a_call_that_reuses_its_id(
    harness, provider, tools
):
    def mail(what):
        return Say(calls=[Call("mail", {"what": what}, id="call_0")])

    provider.script(rounds(mail("one"), mail("two"), "Done"))
    task = await harness.ask("Go")
    task = await answer(harness, task, task["approvals"][0], True)
    assert (task["status"], tools.ledger) == ("waiting", ["mail one"])


async def test_an_admin_can_switch_a_tool_off_or_let_it_run_freely(harness, provider, tools):
    await harness.admin.ok("PUT", "/api/tools/pay", permission="deny")
    await harness.admin.ok("PUT", "/api/tools/mail", permission="allow")
    provider.script(calling(("pay", "a"), ("mail", "b")))
    assert (await harness.ask("Go"))["status"] == "completed"
    assert tools.ledger == ["mail b"]
    assert "pay" not in provider.chats()[0].tools


async def test_an_expert_cannot_loosen_what_an_admin_set(tools):
    spec = Spec(user_id="u", permissions={"pay": "allow", "mail": "allow"})
    rules = ToolRules(overrides={"pay": "ask"})
    assert [rules.permission(tool, spec) for tool in (tools.pay, tools.mail)] == ["ask", "allow"]


async def test_outside_chat_a_call_that_needs_approval_is_denied(harness, provider, tools):
    def scheduled(task):
        task.spec = task.spec.model_copy(update={"origin": "schedule"})

    provider.script(calling(("mail", "it")))
    task_id = await harness.admin.say("Go")
    await harness.core.table.change(Task, Task.at(task_id), scheduled)
    await harness.run()
    assert ((await harness.admin.task(task_id))["status"], tools.ledger) == ("completed", [])
    assert "nobody can give it" in provider.chats()[-1].messages[-1]["content"]


async def test_act_hands_back_before_its_deadline_and_long_work_goes_on(harness, provider, tools):
    async def in_pieces(call, args):
        if len(tools.save.keys) < 8:
            raise Unfinished

    async def counting(state):
        moves.append(state.move)
        return await harness.invoke(state)

    moves, tools.save.behaviour, harness.lambda_seconds = [], in_pieces, 60
    provider.script(calling(("pay", "1"), ("pay", "2"), ("save", "big")))
    task_id = await harness.admin.say("Go")
    await harness.run(counting)
    assert (await harness.admin.task(task_id))["status"] == "completed"
    assert (moves.count("act"), len(set(tools.save.keys))) == (10, 1)


async def test_a_sub_agent_only_reads_and_shares_the_citation_numbers(harness, provider, tools):
    async def find(call, args):
        return f"[{call.turn.evidence.number(Source(path=args.what, text=args.what))}]"

    async def hand_over(call, args):
        return await call.delegate("You are the deputy.", "Look into it", ["look", "pay"])

    deputy = Say(calls=[Call("look", {"what": "b"}), Call("pay", {"what": "x"})])
    tools.look.behaviour, tools.save.behaviour = find, hand_over
    provider.script(calling(("look", "a"), ("save", "delegated")))
    provider.script(rounds(deputy, "Found it"), marker="You are the deputy.")
    task = await harness.ask("Go")
    events = await harness.admin.events(task["id"])
    assert tools.ledger == ["look a", "save delegated", "look b"]
    assert [r["content"] for r in await results(harness, task)] == ["[1]", "Found it"]
    assert provider.chats()[2].messages[-2]["content"] == "[2]"
    assert "look: b" in "".join(d["text"] for _, kind, d in events if kind == "tool_log")
    assert "Found it" not in "".join(d["text"] for _, kind, d in events if kind == "delta")


async def test_arguments_that_could_not_be_stored_go_back_to_the_model(harness, provider, tools):
    odd = ['{"what": "\\ud83d"}', '{"what": ' + "[" * 400 + "]" * 400 + "}"]
    provider.script(rounds(Say(calls=[Call("look", text) for text in odd]), "Done"))
    assert (await harness.ask("Go"))["answer"] == "Done"
    assert [result[:13] for result in provider.chats()[-1].results] == ["Bad arguments"] * 2
