"""Against a loopback mock, with botocore as the judge of both the request and the mock."""

import asyncio
import json
import struct
import zlib
from datetime import datetime

import boto3
import botocore.auth
import pytest
from botocore.validate import validate_parameters

from stepwell.models.errors import RateLimited
from stepwell.models.messages import AssistantMessage, Restart, ToolCall, ToolMessage
from stepwell.models.vectors import Vectors
from tests.support.models import KEY, PICTURE, question, tool
from tests.support.provider import Raw

MODEL = "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-v1:0"
TOOLS = [tool("read", "path")]
USAGE = {"inputTokens": 10, "outputTokens": 5, "totalTokens": 115, "cacheReadInputTokens": 100}


def delta(index, **content):
    return {"contentBlockDelta": {"contentBlockIndex": index, "delta": content}}


USE = {"toolUse": {"toolUseId": "t1", "name": "read"}}
EVENTS = [
    {"messageStart": {"role": "assistant"}},
    delta(0, reasoningContent={"text": "Hm"}),
    delta(0, reasoningContent={"signature": "sig"}),
    delta(1, text="Looking"),
    {"contentBlockStart": {"contentBlockIndex": 2, "start": USE}},
    delta(2, toolUse={"input": '{"path":'}),
    delta(2, toolUse={"input": '"a"}'}),
    {"messageStop": {"stopReason": "tool_use"}},
    {"metadata": {"usage": USAGE}},
]


def frame(event):
    [(name, payload)] = event.items()
    sort = "exception" if name.endswith("Exception") else "event"
    headers = b"".join(
        struct.pack(f"!B{len(k)}sBH{len(v)}s", len(k), k.encode(), 7, len(v), v.encode())
        for k, v in {":message-type": sort, f":{sort}-type": name}.items()
    )
    rest = headers + json.dumps(payload).encode()
    prelude = struct.pack("!II", len(rest) + 16, len(headers))
    message = prelude + struct.pack("!I", zlib.crc32(prelude)) + rest
    return message + struct.pack("!I", zlib.crc32(message))


def stream(events):
    content = b"".join(map(frame, events))
    chunks = [content[start : start + 37] for start in range(0, len(content), 37)]
    return Raw(chunks, "application/vnd.amazon.eventstream")


@pytest.fixture(scope="module")
def sdk(provider):
    return boto3.Session().client("bedrock-runtime", endpoint_url=provider.url)


@pytest.fixture
def bedrock(provider):
    provider.script(stream(EVENTS))
    return {"api": "bedrock", "model": MODEL}


def check(sdk, body):
    shape = sdk.meta.service_model.operation_model("ConverseStream").input_shape
    validate_parameters(body | {"modelId": MODEL}, shape)


async def test_a_tool_turn_returns_its_signature(wire, provider, bedrock, sdk):
    asked = {"images": [PICTURE], "tools": TOOLS, "system": "Be brief."}

    message = await wire.reply(question(**asked), **bedrock, reasoning="low")
    later = question("Hello", message, ToolMessage(call_id="t1", content="Text"), **asked)
    await wire.reply(later, **bedrock, reasoning="low")

    request = provider.requests[1]
    check(sdk, request.body)
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.messages[1]["content"] == [
        {"reasoningContent": {"reasoningText": {"text": "Hm", "signature": "sig"}}},
        {"text": "Looking"},
        {"toolUse": USE["toolUse"] | {"input": {"path": "a"}}},
        {"cachePoint": {"type": "default"}},
    ]
    assert (wire.usages[0].input_tokens, wire.usages[0].cached_tokens) == (110, 100)


async def test_with_no_key_the_role_signs_as_botocore_would(
    wire, provider, bedrock, sdk, monkeypatch
):
    monkeypatch.setattr(botocore.auth, "get_current_datetime", lambda: datetime(2026, 1, 1))
    await wire.reply(**bedrock, key_name=None)
    ours = provider.requests[0]

    answer = await asyncio.to_thread(sdk.converse_stream, modelId=MODEL, **ours.body)

    assert list(answer["stream"]) == EVENTS
    theirs = provider.requests[1]
    assert ours.path == theirs.path
    assert ours.headers["authorization"] == theirs.headers["authorization"]


async def test_when_calls_are_forbidden_past_ones_become_text(wire, provider, bedrock, sdk):
    called = AssistantMessage(calls=[ToolCall(id="t1", name="read", arguments="{}")])
    result = ToolMessage(call_id="t1", content="The file's text")

    await wire.reply(question("Hi", called, result, tools=TOOLS, may_call=False), **bedrock)

    body = provider.requests[0].body
    check(sdk, body)
    assert "tool" not in json.dumps(body)
    assert "The file's text" in json.dumps(body)


async def test_an_exception_in_the_stream_is_sorted(wire, provider, bedrock):
    broken = stream([*EVENTS[:4], {"modelStreamErrorException": {"message": "Broke"}}])
    provider.script(lambda request: None if request.attempt else broken)
    assert Restart() in await wire.items(**bedrock)

    provider.script(stream([{"throttlingException": {"message": "Too many tokens, please wait."}}]))
    with pytest.raises(RateLimited):
        await wire.reply(**bedrock)


async def test_titan_and_cohere_embed_and_rerank(wire, provider):
    def vectors(model):
        return Vectors(wire.links, wire.till, [wire.endpoint(api="bedrock", model=model)])

    provider.script(lambda r: {"embedding": [len(r.body["inputText"])], "inputTextTokenCount": 3})
    assert await vectors("amazon.titan-embed-text-v2:0").embed(["a", "bb"], "document") == [
        [1],
        [2],
    ]

    provider.script({"embeddings": {"float": [[0.5]]}})
    assert await vectors("cohere.embed-v4:0").embed(["a"], "query") == [[0.5]]
    assert provider.requests[-1].body == {"texts": ["a"], "input_type": "search_query"}

    assert await vectors("cohere.embed-v4:0").embed_image(PICTURE, "query") == [0.5]
    inline = f"data:image/png;base64,{PICTURE.data}"
    assert provider.requests[-1].body == {"images": [inline], "input_type": "image"}

    provider.script({"embedding": [0.25], "inputTextTokenCount": None})
    assert await vectors("amazon.titan-embed-image-v1").embed_image(PICTURE, "query") == [0.25]
    assert provider.requests[-1].body == {"inputImage": PICTURE.data}

    provider.script({"results": [{"index": 0, "relevance_score": 0.9}]})
    assert await vectors("cohere.rerank-v3-5:0").rerank("q", ["a"]) == [0.9]
    assert provider.requests[-1].path == "/v1/model/cohere.rerank-v3-5%3A0/invoke"
