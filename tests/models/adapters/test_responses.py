import pytest
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

from stepwell.models.errors import ContextTooLong
from stepwell.models.messages import Restart, ToolMessage
from tests.support.models import PICTURE, check_against, question, tool
from tests.support.provider import Fail, Raw

THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
CALL = {"type": "function_call", "call_id": "call_1", "name": "read", "arguments": '{"path":"a"}'}
USAGE = {"input_tokens": 90, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 64}}
TEXT = {"type": "response.output_text.delta", "delta": "Looking"}
ANSWER = Raw(
    [
        {"type": "response.created", "response": {"usage": None, "error": None}},
        {"type": "response.reasoning_summary_text.delta", "delta": "Hm"},
        {"type": "response.output_item.done", "item": THOUGHT},
        TEXT,
        {"type": "response.output_item.done", "item": {"type": "message", "phase": "commentary"}},
        {"type": "response.function_call_arguments.delta", "delta": CALL["arguments"]},
        {"type": "response.output_item.done", "item": CALL | {"id": "fc_1"}},
        {"type": "response.completed", "response": {"usage": USAGE}},
    ]
)


async def test_a_tool_turn_returns_its_reasoning_and_stores_nothing_there(wire, provider):
    provider.script(ANSWER)
    asked = {"images": [PICTURE], "tools": [tool("read", "path")], "system": "Be brief."}

    message = await wire.reply(question(**asked), api="responses", reasoning="low")
    later = question("Hello", message, ToolMessage(call_id="call_1", content="Text"), **asked)
    await wire.items(later, {"type": "object"}, api="responses", reasoning="low")

    assert (message.reasoning, message.content, message.calls[0].name) == ("Hm", "Looking", "read")
    assert (wire.usages[0].input_tokens, wire.usages[0].cached_tokens) == (90, 64)
    body = provider.requests[1].body
    check_against(ResponseCreateParamsStreaming, body)
    assert body["store"] is False
    assert body["input"][1:] == [
        THOUGHT,
        {"role": "assistant", "content": "Looking", "phase": "commentary"},
        CALL,
        {"type": "function_call_output", "call_id": "call_1", "output": "Text"},
    ]


async def test_a_model_that_refuses_tools_on_chat_completions_is_moved_here(wire, provider):
    refusal = Fail(
        400, "Function tools with reasoning_effort are not supported. Use /v1/responses."
    )
    provider.script(lambda request: ANSWER if request.path == "/v1/responses" else refusal)

    assert (await wire.reply(question(tools=[tool("read", "path")]))).calls


async def test_a_failed_response_is_tried_again(wire, provider):
    error = {"code": "server_error", "message": "Sorry"}
    failed = Raw([TEXT, {"type": "response.failed", "response": {"error": error}}])
    provider.script(lambda request: ANSWER if request.attempt else failed)

    assert Restart() in await wire.items(api="responses")


async def test_an_error_event_is_sorted(wire, provider):
    provider.script(Raw([{"type": "error", "code": "context_length_exceeded", "message": "Long"}]))

    with pytest.raises(ContextTooLong):
        await wire.reply(api="responses")


async def test_the_output_limit_marks_the_reply(wire, provider):
    cut = {"incomplete_details": {"reason": "max_output_tokens"}}
    provider.script(Raw([TEXT, {"type": "response.incomplete", "response": cut}]))

    assert (await wire.items(api="responses"))[-1].truncated
