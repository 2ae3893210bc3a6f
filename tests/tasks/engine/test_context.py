import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepwell.models.gateway import Models
from stepwell.models.messages import (
    AssistantMessage,
    ModelProfile,
    ToolCall,
    ToolMessage,
    UserMessage,
)
from stepwell.tasks.engine.fitting import size, squeeze, trim_old
from tests.support.provider import Call, Fail, Say, rounds

WINDOW = 4_000


@pytest.fixture
def narrow(monkeypatch):
    async def profile(self, role):
        return ModelProfile(name="narrow", window=WINDOW, max_output=500, small=False)

    monkeypatch.setattr(Models, "profile", profile)


def length_of(request):
    return sum(len(message["content"] or "") for message in request.messages)


async def test_old_tool_output_is_trimmed_before_anything_is_summarised(
    harness, provider, tools, narrow
):
    async def verbose(call, args):
        return args.what * 5_000

    tools.look.behaviour = verbose
    harness.registry.tools = {"look": tools.look}  # The others would cut the newest result too.
    provider.script(rounds(*(Say(calls=[Call("look", {"what": w})]) for w in "abc"), "Done"))
    task = await harness.ask("Go")
    results = [m["content"] for m in provider.chats()[-1].messages if m["role"] == "tool"]
    assert [len(result) > 4_000 for result in results] == [False, False, True]
    assert provider.chats("summary") == []
    assert "a" * 5_000 in str(await harness.admin.steps(task["id"]))


async def test_older_turns_are_summarised_once_and_stay_stored(harness, provider, narrow):
    provider.script("THE SUMMARY", role="summary")
    provider.script("Noted.", role="chat")
    conversation = await harness.admin.conversation(title="Named, so no model names it")
    for number in range(8):
        await harness.ask(f"Fact {number}: " + "word " * 300, conversation)
    sent = str(provider.chats()[-1].messages)
    summarised = "".join(request.question for request in provider.chats("summary"))
    assert "THE SUMMARY" in sent
    assert [(sent + summarised).count(f"Fact {n}:") for n in range(8)] == [1] * 8
    assert max(map(length_of, provider.requests)) < WINDOW * 3
    listed = await harness.admin.ok("GET", f"/api/conversations/{conversation}/messages")
    assert len(listed["items"]) == 16


async def test_a_history_too_big_to_summarise_is_compacted_in_pieces(harness, provider, narrow):
    provider.script(lambda r: f"Summary {len(provider.chats('summary'))}", role="summary")
    provider.script("Noted.", role="chat")
    conversation = await harness.admin.conversation(title="Named, so no model names it")
    await harness.ask(" ".join(f"<{n}>" for n in range(4_000)), conversation)
    task = await harness.ask("And now?", conversation)
    pieces = provider.chats("summary")
    read = "".join(piece.question.split("New part:\n")[1] for piece in pieces)
    assert (task["status"], len(pieces) > 3) == ("completed", True)
    assert all(f"<{n}>" in read for n in range(4_000))
    assert "Summary 1" in pieces[1].question
    assert max(map(length_of, provider.requests)) < WINDOW * 3


async def test_a_summary_of_replaced_turns_is_not_used(harness, provider, narrow):
    provider.script("THE SUMMARY", role="summary")
    provider.script("Noted.", role="chat")
    conversation = await harness.admin.conversation()
    first = await harness.ask("word " * 3_000, conversation)
    await harness.ask("More", conversation)
    await harness.ask("A fresh start", conversation, replaces=first["id"])
    assert [m["content"] for m in provider.chats()[-1].messages[1:]] == ["A fresh start"]


async def test_a_window_smaller_than_declared_is_found_by_trying(harness, provider):
    refusal = Fail(400, "This model's maximum context length is 2000 tokens")
    provider.script(lambda r: refusal if length_of(r) > 6_000 else "Fits")
    assert (await harness.ask("word " * 4_000))["answer"] == "Fits"


async def test_tools_and_the_prompt_leave_a_narrow_window_room_for_the_messages(
    harness, provider, tools, narrow
):
    async def wordy(turn, tokens):
        return "Be brief. " * 9_000

    tools.look.for_small_models = True
    harness.registry.sections += [(slot, wordy) for slot in ("persona", "pinned", "project")]
    provider.script(rounds(Say(calls=[Call("look", {"what": "a"})]), "Done"), role="chat")
    question = "word " * 300
    assert (await harness.ask(question))["answer"] == "Done"
    first, second = provider.chats()
    assert (first.system, first.tools) == (second.system, second.tools)
    assert "look" in first.tools and second.question == question
    assert len(json.dumps(second.body)) < WINDOW * 3


async def test_a_window_too_small_for_all_the_tools_is_found_by_trying(harness, provider):
    refusal = Fail(400, "This model's maximum context length is 1000 tokens")
    provider.script(lambda r: refusal if len(json.dumps(r.body)) > 3_000 else "Fits")
    assert (await harness.ask("Hello"))["answer"] == "Fits"
    assert provider.chats()[-1].tools


async def test_a_message_a_result_and_an_answer_over_400_kb_all_work(harness, provider, tools):
    async def huge(call, args):
        return "r" * 450_000

    tools.look.behaviour, tools.look.output_limit = huge, 500_000
    provider.script(rounds(Say(calls=[Call("look", {"what": "a"})]), "a" * 450_000), role="chat")
    provider.script("A summary", role="summary")
    conversation = await harness.admin.conversation()
    task = await harness.ask("问" * 150_000, conversation)
    listed = await harness.admin.ok("GET", f"/api/conversations/{conversation}/messages")
    assert [len(message["content"]) for message in listed["items"]] == [150_000, 450_000]
    assert "r" * 450_000 in str(await harness.admin.steps(task["id"]))
    provider.script("Still here", role="chat")
    assert (await harness.ask("And?", conversation))["answer"] == "Still here"


texts = st.builds(lambda piece, times: piece * times, st.text(max_size=9), st.integers(0, 900))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(texts, st.lists(st.tuples(texts, texts), max_size=5), st.integers(1_500, 6_000))
def test_fitting_always_fits_and_never_parts_a_call_from_its_result(question, calls, room):
    messages = [UserMessage(content=question)]
    for n, (argument, output) in enumerate(calls):
        call = ToolCall(id=str(n), name="look", arguments=json.dumps({"what": argument}))
        messages += [AssistantMessage(calls=[call]), ToolMessage(call_id=str(n), content=output)]
    fitted = squeeze(trim_old(messages, room), room)
    assert size(fitted) <= room
    assert [m.calls[0].id for m in fitted[1::2]] == [m.call_id for m in fitted[2::2]]
    assert len([json.loads(m.calls[0].arguments) for m in fitted[1::2]]) == len(calls)
    assert fitted == messages or size(messages) > room
