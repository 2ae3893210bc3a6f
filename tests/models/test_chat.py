import asyncio
import logging
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from logging.handlers import BufferingHandler

import pytest

from stepwell.models import errors
from stepwell.models.adapters.failures import retry_after
from stepwell.models.admin import ModelAdmin
from stepwell.models.messages import ReasoningDelta, Reply, Restart, TextDelta
from stepwell.models.prices import Price
from stepwell.services.telemetry import SERVICE
from tests.support.cloud import free_port
from tests.support.models import KEY, items, question, reply, serve
from tests.support.provider import Fail, Gate, Raw, Say


def first_then(first, then="Fine"):
    return lambda request: then if request.attempt else first


async def test_an_answer_streams_and_ends_with_the_whole_reply(wire, provider):
    provider.script(Say("Two words", reasoning="Hm"))

    *deltas, last = await wire.items()

    assert deltas == [ReasoningDelta(text="Hm"), TextDelta(text="Two "), TextDelta(text="words")]
    assert (last.message.content, last.message.reasoning) == ("Two words", "Hm")


async def test_each_request_names_its_role_and_shares_one_connection(models, provider):
    for role in ("chat", "intent", "judge"):
        await models.complete(role, question())

    assert [request.role for request in provider.requests] == ["chat", "intent", "judge"]
    assert len({request.port for request in provider.requests}) == 1


async def test_keys_and_addresses_in_the_environment_are_not_used(models, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/ambient")

    await reply(models)

    assert provider.requests[0].path == "/v1/chat/completions"
    assert "authorization" not in provider.requests[0].headers


async def test_without_a_budget_one_read_comes_before_the_first_token(cloud, models):
    await cloud.gateway.warm()
    calls = []
    events = (await cloud.aws.client("dynamodb")).meta.events
    events.register("before-call.*.*", lambda model, **_: calls.append(model.name))

    async for item in models.stream("chat", question()):
        if isinstance(item, TextDelta):
            assert calls == ["GetItem"]

    assert calls == ["GetItem", "TransactWriteItems"]


async def test_usage_is_priced_by_model(cloud, models, provider, usages):
    await ModelAdmin(cloud.gateway).set_prices("EUR", {"scripted": Price(input=2, output=10)})
    provider.script(Say("Hi", usage=(1000, 100)))

    await reply(models, role="summary")

    [usage] = usages
    assert (usage.role, usage.input_tokens, usage.output_tokens) == ("summary", 1000, 100)
    assert (usage.cost, usage.estimated) == (pytest.approx(0.003), False)
    assert await models.estimate("chat", 500_000, 100_000) == pytest.approx(2)


@pytest.mark.parametrize("reported", [False, (0, 0)])
async def test_missing_usage_is_estimated_and_marked(wire, provider, reported):
    provider.script(Say("word " * 30, usage=reported))

    await wire.reply()

    assert wire.usages[0].estimated
    assert wire.usages[0].input_tokens > 0
    assert wire.usages[0].output_tokens >= 30


async def test_a_cancelled_stream_hangs_up_and_still_reports_usage(models, provider, usages):
    provider.script(Say("One two three", gate=Gate(), gate_after=2))
    started = asyncio.Event()

    async def read():
        async for _ in models.stream("chat", question()):
            started.set()

    reading = asyncio.create_task(read())
    await started.wait()
    reading.cancel()
    await asyncio.wait([reading])

    assert await asyncio.to_thread(provider.requests[0].abandoned.wait, 30)
    assert [(usage.estimated, usage.output_tokens > 0) for usage in usages] == [(True, True)]


@pytest.mark.parametrize(
    "broken",
    [
        Say("Half an answer", cut_after=1),
        Raw([{"choices": [{"delta": {"content": "Half "}}]}]),
        Raw([{"choices": [{"delta": {"content": "Half "}}]}, {"error": {"message": "Overloaded"}}]),
        Raw([{"choices": [{"delta": {"content": "Half "}}]}, b'data: {"choices": [\n\n']),
    ],
    ids=["cut", "ended early", "error event", "garbled"],
)
async def test_a_broken_stream_restarts_and_both_tries_are_counted(wire, provider, broken):
    provider.script(first_then(broken))

    *streamed, last = await wire.items()

    assert streamed == [TextDelta(text="Half "), Restart(), TextDelta(text="Fine")]
    assert last.message.content == "Fine"
    assert [usage.estimated for usage in wire.usages] == [True, False]


async def test_a_stalled_stream_is_tried_again_and_then_falls_back(cloud, models, provider):
    await serve(
        cloud, slow={"url": provider.url, "stall_seconds": 0.05}, spare={"url": provider.url}
    )
    provider.script(
        lambda r: Say("On and on", stall_after=1) if r.body["model"] == "slow" else "OK"
    )

    streamed = await items(models)

    assert [request.body["model"] for request in provider.requests] == ["slow", "slow", "spare"]
    assert streamed.count(Restart()) == 2
    assert streamed[-1].message.content == "OK"


async def test_a_break_after_the_finish_loses_nothing(wire, provider):
    provider.script(Raw([{"choices": [{"delta": {"content": "All"}, "finish_reason": "length"}]}]))

    last = (await wire.items())[-1]

    assert (last.message.content, last.truncated, len(provider.requests)) == ("All", True, 1)


async def test_a_rate_limit_is_waited_out_for_as_long_as_it_asks(wire, provider):
    provider.script(first_then(Fail(429, retry_after=0.3)))

    streamed = await wire.items()

    assert [type(item) for item in streamed] == [TextDelta, Reply]
    assert provider.requests[1].at - provider.requests[0].at >= 0.3
    assert len(wire.usages) == 1


def test_retry_after_may_be_a_date_or_nonsense():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)

    assert 500 < retry_after({"retry-after": soon}) <= 600
    assert retry_after({"retry-after": "9", "retry-after-ms": "250"}) == 0.25
    assert retry_after({"retry-after": "soon"}) is None


async def test_a_long_wait_goes_to_the_fallback_instead(cloud, models, provider):
    await serve(cloud, busy={"url": provider.url}, spare={"url": provider.url})
    provider.script(lambda r: Fail(429, retry_after=50) if r.body["model"] == "busy" else "OK")

    assert (await reply(models)).content == "OK"
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    ("answer", "sort", "tries"),
    [
        (Fail(500), errors.Transient, 5),
        (Fail(429), errors.RateLimited, 7),
        (Fail(429, retry_after=3600), errors.RateLimited, 1),
        (Fail(429, code="insufficient_quota"), errors.ModelError, 1),
        (Fail(401), errors.BadKey, 1),
        (Fail(400, "API key not valid. Please pass a valid API key."), errors.BadKey, 1),
        (Fail(404, "model 'x' not found"), errors.UnknownModel, 1),
        (Fail(404, "Not Found"), errors.NotConfigured, 1),
        (Fail(400, code="context_length_exceeded"), errors.ContextTooLong, 1),
        (Fail(400, "prompt is too long: 210000 tokens > 200000"), errors.ContextTooLong, 1),
        (Fail(400), errors.Rejected, 1),
        (Say(""), errors.BadOutput, 2),
        (Say("Well", finish="content_filter"), errors.ModelError, 1),
        (Raw([b"<html>Welcome</html>"], "text/html"), errors.NotConfigured, 1),
    ],
)
async def test_failures_are_sorted_and_tried_only_while_it_can_help(
    wire, provider, answer, sort, tries
):
    provider.script(answer)

    with pytest.raises(errors.ModelError) as raised:
        await wire.reply()

    assert (type(raised.value), len(provider.requests)) == (sort, tries)


async def test_an_unreachable_provider_says_where_and_what_to_check(cloud):
    url = f"http://127.0.0.1:{free_port()}"
    cloud.settings = cloud.settings.model_copy(update={"model_url": f"{url}/v1?key=hidden"})

    with pytest.raises(errors.Unreachable, match=f"{url}. .*STEPWELL_MODEL_URL"):
        await reply(cloud.models_for("ana"))


async def test_when_a_whole_chain_fails_the_mendable_failure_is_raised(cloud, models, provider):
    await serve(cloud, big={"url": provider.url}, little={"url": provider.url})
    provider.script(lambda r: Fail(401) if r.body["model"] == "big" else Fail(413))

    with pytest.raises(errors.ContextTooLong, match=r'little.*"big" refused our credentials'):
        await reply(models)


@pytest.mark.parametrize(
    "answer",
    [Fail(401, f"Wrong: {KEY[:12]}***"), Fail(400, f"Bad {KEY}"), Raw([{"error": f"x{KEY}y"}])],
)
async def test_a_key_that_the_provider_quotes_is_never_repeated(
    wire, provider, caplog, monkeypatch, answer
):
    provider.script(answer)
    ours = BufferingHandler(1000)  # `caplog` hears only other libraries.
    monkeypatch.setattr(logging.getLogger(SERVICE), "handlers", [ours])

    with caplog.at_level(logging.INFO), pytest.raises(errors.ModelError) as raised:
        await wire.reply()

    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    logged = str([vars(record) for record in ours.buffer + caplog.records])
    assert "A model call failed" in logged
    assert KEY[:12] not in f"{raised.value} {raised.value.said} {logged}"


async def test_this_machine_is_reached_without_the_proxy(wire, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{free_port()}")

    assert (await wire.reply()).content == "You said: Hello"


async def test_one_sort_of_failure_does_not_use_up_the_tries_for_another(wire, provider):
    answers = [Fail(429)] * 5 + [Say("Half an answer", cut_after=1), Say(""), "Fine"]
    provider.script(lambda request: answers[request.attempt])

    assert (await wire.reply()).content == "Fine"
