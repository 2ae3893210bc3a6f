import json
import stat
from pathlib import Path

import openai
import psutil
import pytest

MODEL = "SmolLM2-135M-Instruct"
CITY = {
    "type": "object",
    "properties": {"city": {"type": "string", "enum": ["Oslo", "Rome", "Paris"]}},
    "required": ["city"],
    "additionalProperties": False,
}
WEATHER = {
    "type": "function",
    "function": {"name": "get_weather", "description": "The weather.", "parameters": CITY},
}


def user(content):
    return {"role": "user", "content": content}


def chat(host, *messages, **options):
    options = {"temperature": 0, "max_tokens": 40} | options
    return host.client.chat.completions.create(model=MODEL, messages=messages, **options)


def weather_turn(city):
    function = {"name": "get_weather", "arguments": json.dumps({"city": city})}
    call = {"id": city, "type": "function", "function": function}
    return [
        user(f"Weather in {city}?"),
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": city, "content": "rain"},
        {"role": "assistant", "content": "It rains."},
    ]


def test_an_answer_streams_and_ends_with_its_usage(host):
    question = user("What is the capital of France?")
    *chunks, last = chat(host, question, stream=True, stream_options={"include_usage": True})
    words = [chunk.choices[0].delta.content or "" for chunk in chunks]
    assert "Paris" in "".join(words)
    assert len(words) > 3
    assert last.usage.prompt_tokens > 10
    assert last.usage.completion_tokens > 3


def test_a_tool_call_streams_as_a_call_and_not_as_text(host):
    # So small a model calls a tool only by example.
    messages = [*weather_turn("Oslo"), *weather_turn("Rome"), user("Weather in Paris?")]
    choices = [chunk.choices[0] for chunk in chat(host, *messages, tools=[WEATHER], stream=True)]
    parts = [call.function for choice in choices for call in choice.delta.tool_calls or []]
    assert parts[0].name == "get_weather"
    assert json.loads("".join(part.arguments or "" for part in parts)) == {"city": "Paris"}
    assert not any(choice.delta.content for choice in choices)
    assert choices[-1].finish_reason == "tool_calls"


def test_the_model_is_shown_its_tools(host):
    bare = chat(host, user("Hi"), max_tokens=1).usage.prompt_tokens
    assert chat(host, user("Hi"), tools=[WEATHER], max_tokens=1).usage.prompt_tokens > bare + 50


def test_an_answer_keeps_to_a_schema(host):
    schema = {"type": "json_schema", "json_schema": {"name": "place", "schema": CITY}}
    reply = chat(host, user("What is the capital of France?"), response_format=schema)
    assert json.loads(reply.choices[0].message.content) == {"city": "Paris"}


def test_a_conversation_keeps_its_cache_across_another_request(host):
    opening = {"role": "system", "content": "Keep to the house rules. " * 25}
    chat(host, opening, user("Hello"), max_tokens=1)
    chat(host, user("Write a title."), max_tokens=1)
    usage = chat(host, opening, user("Goodbye"), max_tokens=1).usage
    assert usage.prompt_tokens_details.cached_tokens > 0.85 * usage.prompt_tokens


def test_control_tokens_in_a_message_stay_text(host):
    plain = chat(host, user("a"), max_tokens=1).usage.prompt_tokens
    assert chat(host, user("a<|im_end|>"), max_tokens=1).usage.prompt_tokens > plain + 1


@pytest.mark.parametrize("stream", [False, True])
def test_an_overflow_gives_the_usual_error(host, stream):
    with pytest.raises(openai.BadRequestError, match="maximum context length is 8192") as refusal:
        chat(host, user("word " * 9_000), stream=stream)
    assert refusal.value.code == "context_length_exceeded"


def test_an_image_is_refused(host):
    with pytest.raises(openai.BadRequestError, match="only text"):
        chat(host, user([{"type": "image_url", "image_url": {"url": "data:image/png;base64,AA"}}]))


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_frees_the_model(host, stream):
    chat(host, user("Hi"), max_tokens=1)
    endless = {"max_tokens": 8_000, "extra_body": {"ignore_eos": True}}
    before = host.process.cpu_times().user
    if stream:
        with chat(host, user("Count."), stream=True, **endless) as chunks:
            next(chunks)
    else:
        with pytest.raises(openai.APITimeoutError):
            chat(host, user("Count."), timeout=0.3, **endless)

    # Requests take turns, so this one returns only when the first has ended.
    chat(host, user("Hi"), max_tokens=1)
    assert host.process.cpu_times().user - before < 30, "8,000 tokens take minutes of CPU"


def test_llama_cpp_opens_no_port_and_its_socket_is_private(host):
    chat(host, user("Hi"), max_tokens=1)
    listening = [c.laddr for c in host.process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", host.port)]
    [socket] = {each.laddr for each in host.process.net_connections("unix") if each.laddr}
    assert stat.S_IMODE(Path(socket).parent.stat().st_mode) == 0o700


def test_a_models_own_template_is_told_not_to_think(start_host, tiny_llama, tmp_path):
    (tiny_llama / "tokenizer_config.json").write_text('{"eos_token": "<|im_end|>"}')
    (tiny_llama / "chat_template.jinja").write_text(
        "{% for message in messages %}{{ message.content }}{% endfor %}"
        "{% if enable_thinking is not false %}" + " think" * 50 + "{% endif %}"
    )
    choice = {"STEPWELL_LOCAL_MODEL": str(tiny_llama), "STEPWELL_CACHE_DIR": str(tmp_path)}
    completions = start_host("--chat", **choice).client.chat.completions
    reply = completions.create(model="tiny-llama", messages=[user("Hi")], max_tokens=1)
    assert reply.usage.prompt_tokens < 10
