import json
import random

import pytest
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming

from stepwell.models.adapters.quirks import known_quirks
from stepwell.models.errors import Rejected
from stepwell.models.messages import AssistantMessage, ToolCall, ToolMessage
from tests.support.models import PICTURE, check_against, question, tool
from tests.support.provider import Call, Fail, Raw, Say, rounds

READ = tool("read", "path")
CALL = {"function": {"name": "read", "arguments": '{"path": "a"}'}}
SIGNED = {"google": {"thought_signature": "sig"}}


def stream(*deltas):
    last = {"choices": [{"delta": {}, "finish_reason": "stop"}]}
    return Raw([*({"choices": [{"delta": delta}]} for delta in deltas), last])


def after(message, **fields):
    result = ToolMessage(call_id=message.calls[0].id, content="Text")
    return question("Hello", message, result, tools=[READ], **fields)


async def test_the_request_is_one_that_the_openai_sdk_would_send(wire, provider):
    provider.script(rounds(Say(calls=[Call("read", {"path": "a"})]), "Done"))
    message = await wire.reply(question(images=[PICTURE], tools=[READ], system="Be brief."))
    await wire.items(after(message, max_tokens=50, temperature=0), {"type": "object"})

    for request in provider.requests:
        check_against(CompletionCreateParamsStreaming, request.body)
    assert provider.requests[0].messages[1]["content"][0]["image_url"]["url"].endswith(PICTURE.data)
    assert provider.requests[1].body["temperature"] == 0


async def test_a_call_with_no_index_or_id_counts_though_the_finish_is_stop(wire, provider):
    as_object = {"function": {"name": "read", "arguments": {"path": "b"}}}
    provider.script(stream({"tool_calls": [CALL, as_object]}))

    first, second = (await wire.reply(question(tools=[READ]))).calls

    assert (first.arguments, second.arguments) == ('{"path": "a"}', '{"path": "b"}')
    assert first.id != second.id


@pytest.mark.parametrize(
    ("deltas", "returned"),
    [
        ([{"reasoning_content": "H"}, {"reasoning_content": "m"}], {"reasoning_content": "Hm"}),
        ([{"reasoning": "Hm"}], {"reasoning": "Hm"}),
        ([{"content": "<thi"}, {"content": "nk>Hm</th"}, {"content": "ink>"}], {}),
        (
            [
                {"reasoning": "H", "reasoning_details": [{"type": "t", "text": "H"}]},
                {"reasoning": "m", "reasoning_details": [{"type": "t", "text": "m"}]},
                {"reasoning_details": [{"type": "t", "signature": "sig"}]},
            ],
            {"reasoning_details": [{"type": "t", "text": "Hm", "signature": "sig"}]},
        ),
    ],
)
async def test_reasoning_is_stored_and_returned_as_it_came(wire, provider, deltas, returned):
    provider.script(rounds(stream(*deltas, {"tool_calls": [CALL]}), "Done"))

    message = await wire.reply(question(tools=[READ]))
    await wire.reply(after(message))

    sent = provider.requests[1].messages[1]
    assert (message.reasoning, message.content) == ("Hm", "")
    assert {name: sent[name] for name in sent if name.startswith("reasoning")} == returned


async def test_a_signature_goes_back_only_to_the_model_that_made_it(wire, provider):
    provider.script(rounds(stream({"tool_calls": [CALL | {"extra_content": SIGNED}]}), "Done"))
    message = await wire.reply(question(tools=[READ]))

    await wire.reply(after(message))
    await wire.reply(after(message), model="another")

    calls = [request.messages[1]["tool_calls"][0] for request in provider.requests[1:]]
    assert [call.get("extra_content") for call in calls] == [SIGNED, None]


@pytest.mark.parametrize(
    ("refusal", "accepts"),
    [
        ("Use 'max_completion_tokens' instead.", lambda b: b.get("max_completion_tokens") == 9),
        ("Unknown field: stream_options", lambda b: "stream_options" not in b),
        ("'temperature' does not support 0 with this model", lambda b: "temperature" not in b),
        ("The reasoning_content must be passed back.", lambda b: "reasoning_content" in str(b)),
        ("Function call is missing a thought_signature", lambda b: "extra_content" in str(b)),
    ],
)
async def test_a_quirk_is_learned_from_one_refusal(wire, provider, refusal, accepts):
    provider.script(lambda request: "Done" if accepts(request.body) else Fail(400, refusal))
    message = AssistantMessage(calls=[ToolCall(id="1", name="read", arguments="{}")])

    for _ in range(2):
        await wire.reply(after(message, max_tokens=9, temperature=0))

    assert len(provider.requests) == 3


async def test_learning_ends_when_nothing_helps(wire, provider):
    provider.script(Fail(400, "reasoning_content must be passed back with response_format"))

    with pytest.raises(Rejected):
        await wire.reply()


def test_known_providers_need_no_refusal(wire):
    def quirks(url):
        return known_quirks(wire.endpoint(url=url))

    assert quirks("https://api.openai.com/v1").limit_field == "max_completion_tokens"
    assert quirks("https://api.deepseek.com").limit_field == "max_tokens"
    assert quirks("https://api.deepseek.com").json_mode == "json_object"


async def test_a_name_that_providers_refuse_travels_under_an_alias(wire, provider):
    tools = [tool("server.搜索/" + "x" * 70 + end, "q") for end in "12"]
    provider.script(lambda request: Say(calls=[Call(request.tools[1], {"q": "a"})]))

    message = await wire.reply(question(tools=tools))

    assert message.calls[0].name == tools[1].name
    assert all(len(name) <= 64 and name.isascii() for name in provider.requests[0].tools)


async def test_a_model_that_may_not_call_gets_no_tools(wire, provider):
    await wire.reply(question(tools=[READ], may_call=False))

    assert provider.requests[0].tools == []


async def test_malformed_arguments_do_not_poison_the_history(wire, provider):
    await wire.reply(after(AssistantMessage(calls=[ToolCall(id="1", name="read", arguments="{")])))

    assert provider.requests[0].messages[1]["tool_calls"][0]["function"]["arguments"] == "{}"


async def test_a_server_that_cannot_stream_is_understood(wire, provider):
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "prompt_cache_hit_tokens": 8}
    choice = {"message": {"content": "Hi"}, "finish_reason": "stop"}
    provider.script({"choices": [choice], "usage": usage})

    assert (await wire.reply()).content == "Hi"
    assert wire.usages[0].cached_tokens == 8


async def test_the_network_may_cut_a_stream_at_any_byte(wire, provider):
    events = stream({"content": "<think>想</think>"}, {"content": "好😀\u2028"}).events
    lines = [f"data: {json.dumps(event, ensure_ascii=False)}\r\n\r\n" for event in events]
    content, rng = ": waiting\r\n\r\n".join(lines).encode(), random.Random(5)
    for _ in range(15):
        cuts = sorted(rng.sample(range(1, len(content)), 80))
        provider.script(Raw([content[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]))

        message = await wire.reply()

        assert (message.reasoning, message.content) == ("想", "好😀\u2028")
