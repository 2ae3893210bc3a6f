import asyncio
from typing import get_args

import pytest

from stepwell.tasks.observers import Observer
from stepwell.tasks.registry import Slot
from tests.support.harness import shown_text
from tests.support.provider import Call, Fail, Say, rounds


def look(what):
    return Say(calls=[Call("look", {"what": what})])


async def test_a_turn_streams_its_answer_and_ends_with_done(harness, provider):
    provider.script(Say("Hello there, friend.", reasoning="Be kind.", usage=(11, 4)))
    task = await harness.ask("Hi")
    events = await harness.admin.events(task["id"])
    assert (task["status"], task["answer"]) == ("completed", "Hello there, friend.")
    assert (task["usage"]["input_tokens"], task["usage"]["output_tokens"]) == (11, 4)
    assert [n for n, _, _ in events] == list(range(1, len(events) + 1))
    assert shown_text(events) == {1: task["answer"]}
    assert "".join(d["text"] for _, kind, d in events if kind == "reasoning") == "Be kind."
    assert [d["role"] for _, kind, d in events if kind == "usage"] == ["chat"]
    assert events[-1][1] == "done"
    assert events[-1][2]["usage"] == task["usage"]


async def test_a_later_turn_sees_the_earlier_ones(harness, provider, tools):
    conversation = await harness.admin.conversation()
    provider.script(rounds(look("a"), "First answer"))
    await harness.ask("First", conversation)
    provider.script("Second answer")
    await harness.ask("Second", conversation)
    sent = [m for m in provider.chats()[-1].messages if m["role"] != "system"]
    assert [m["role"] for m in sent] == ["user", "assistant", "tool", "assistant", "user"]
    assert [m["content"] for m in sent[2:]] == ["look did a", "First answer", "Second"]


async def test_at_the_round_limit_the_model_must_answer(harness, provider, tools):
    provider.script(lambda r: "All I have" if r.round == 11 else look(str(r.round)))
    task = await harness.ask("Dig")
    last = provider.chats()[-1]
    assert (task["answer"], task["rounds"], len(tools.ledger)) == ("All I have", 12, 11)
    assert not last.tools or last.body["tool_choice"] == "none"
    assert "answer now" in last.messages[-1]["content"]


async def test_a_model_that_ignores_the_limit_still_ends(harness, provider, tools):
    await harness.admin.ok("PUT", "/api/policy", max_rounds=2)
    provider.script(lambda r: look(str(r.round)))
    task = await harness.ask("Dig")
    assert (task["status"], tools.ledger) == ("completed", ["look 0"])
    assert "ran out of rounds" in task["answer"]


async def test_a_repeated_call_is_cut_short_and_a_loop_ends_early(harness, provider, tools):
    provider.script(look("same"))
    task = await harness.ask("Dig")
    assert (tools.ledger, task["rounds"]) == (["look same"], 4)
    assert "already made this exact call" in provider.chats()[2].messages[-1]["content"]


async def test_a_read_may_be_repeated_after_a_change(harness, provider, tools):
    save = Say(calls=[Call("save", {"what": "a"})])
    provider.script(rounds(look("a"), save, look("a"), "Done"))
    await harness.ask("Edit")
    assert tools.ledger == ["look a", "save a", "look a"]


async def test_a_working_note_follows_the_results_but_is_not_stored(harness, provider, tools):
    provider.script(rounds(look("a"), "Done"))
    task = await harness.ask("Find the lost key")
    assert "Goal: Find the lost key" in provider.chats()[-1].messages[-1]["content"]
    assert "Goal:" not in str(await harness.admin.steps(task["id"]))


async def test_a_broken_stream_is_reset_and_starts_again(harness, provider):
    provider.script(lambda r: Say("one two three four", cut_after=None if r.attempt else 2))
    task = await harness.ask("Count")
    events = await harness.admin.events(task["id"])
    assert "reset" in [kind for _, kind, _ in events]
    assert shown_text(events) == {1: "one two three four"}


async def test_a_failed_task_says_why_and_can_be_resumed(harness, provider, tools):
    provider.script(rounds(look("a"), Fail(400, "The model is sulking")))
    task = await harness.ask("Go")
    assert task["status"] == "failed"
    assert "sulking" in task["error"]
    provider.script("Better now")
    await harness.admin.ok("POST", f"/api/tasks/{task['id']}/resume")
    await harness.run()
    task = await harness.admin.task(task["id"])
    assert (task["status"], task["error"], tools.ledger) == ("completed", None, ["look a"])


async def test_an_answer_cut_by_the_output_limit_says_so(harness, provider):
    provider.script(Say("It all began", finish="length"))
    assert "output limit" in (await harness.ask("Tell me"))["answer"]


async def test_a_task_keeps_the_policy_that_it_started_with(harness, provider):
    await harness.admin.ok("PUT", "/api/policy", guidance="Speak like a sailor.")
    await harness.admin.say("Hi")
    await harness.admin.ok("PUT", "/api/policy", guidance="Speak like a judge.")
    await harness.run()
    assert "sailor" in provider.chats()[0].system


async def test_prompt_sections_keep_their_order_and_limits(harness, provider):
    def section(text):
        async def write(turn, limit):
            return text

        return write

    slots = get_args(Slot)
    harness.registry.sections += [(slot, section(f"<{slot}>")) for slot in reversed(slots)]
    harness.registry.sections.append(("memory", section("x" * 50_000)))
    await harness.ask("Hi")
    system = provider.chats()[0].system
    places = [system.index(f"<{slot}>") for slot in slots]
    assert places == sorted(places)
    assert len(system) < 5_000


@pytest.mark.parametrize("fault", ["raises", "hangs"])
async def test_observers_see_each_moment_and_cannot_fail_a_task(
    harness, provider, tools, monkeypatch, fault
):
    monkeypatch.setattr(Observer, "patience", 0.02)
    seen = []

    def hook(name):
        async def watch(self, *args):
            seen.append(name)
            await asyncio.sleep(60 if fault == "hangs" else 0)
            raise RuntimeError

        return watch

    hooks = {name: hook(name) for name, value in vars(Observer).items() if callable(value)}
    harness.registry.observers.append(type("Faulty", (Observer,), hooks)())
    provider.script(rounds(look("a"), "Done"))
    assert (await harness.ask("Go"))["status"] == "completed"
    model = ["before_model", "after_model"]
    assert seen == ["task_started", *model, "before_tool", "after_tool", *model, "task_ended"]
