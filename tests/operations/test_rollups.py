import asyncio
import random
from datetime import datetime

import pytest

from stepwell.errors import Unavailable
from stepwell.models.messages import UserMessage
from stepwell.operations.rollups.rollups import SHARDS, Counted
from stepwell.operations.rollups.totals import BOUNDS_MS, Histogram, ModelUse, Totals
from stepwell.services.writes import Put
from stepwell.wiring.tick import tick
from tests.support.cloud import ADMIN_KEY
from tests.support.provider import Call, Fail, Say, rounds


async def total(harness, period="24h"):
    return (await harness.admin.ok("GET", f"/api/operations/dashboard?period={period}"))["total"]


async def test_the_dashboard_adds_up_live_tasks_for_admins(harness, provider, tools, measured):
    calls = [Call("look", {"what": "up"}), Call("absent")]
    provider.script(rounds(Say(calls=calls, usage=(10, 1)), Say("Blue.", usage=(20, 2))))
    await harness.ask("One")
    await harness.ask("Two")
    admin = await harness.core.users.authenticate(ADMIN_KEY)
    case = UserMessage(content="A gold case")
    await harness.app.tasks.send(admin, await harness.admin.conversation(), case, origin="eval")
    await harness.run()

    figures = await total(harness)
    assert (figures["outcomes"], figures["tokens"]) == ({"completed": 2}, 66)
    assert (figures["tool_calls"], figures["tool_errors"]) == (4, 2)
    assert (figures["models"][0]["unpriced_calls"], figures["cost"]) == (4, 0)
    assert 0 < figures["first_output_ms"]["p50"] <= figures["task_ms"]["p95"]
    assert await total(harness, "90d") | {"start": None} == figures | {"start": None}
    metrics = measured()
    assert (metrics["Tasks"], metrics["Tokens"]) == ([1, 1], [33, 33])
    assert (await (await harness.member()).get("/api/operations/dashboard")).status_code == 403


async def test_a_resumed_task_is_one_task_and_its_failure_stays(harness, provider, measured):
    provider.script(lambda _: Fail(401))
    task = await harness.ask("Hello")
    assert (await total(harness))["outcomes"] == {"failed": 1}
    provider.script(rounds("Hi."))
    await harness.admin.ok("POST", f"/api/tasks/{task['id']}/resume")
    await harness.run()

    figures, metrics = await total(harness), measured()
    assert (figures["outcomes"], figures["failed_runs"]) == ({"completed": 1}, 1)
    assert metrics["Tasks"] == metrics["FailedTasks"] == metrics["ProviderFailures"] == [1]


@pytest.mark.parametrize("stored", [False, True])
async def test_a_crash_while_counting_leaves_the_turn_whole_and_counted_once(
    harness, provider, monkeypatch, stored
):
    write, crashes = harness.core.table.write, []

    async def crashing(*writes):
        if not any(isinstance(w, Put) and isinstance(w.record, Counted) for w in writes):
            return await write(*writes)
        if stored:
            await write(*writes)
        crashes.append(writes)
        raise Unavailable("The worker died.")

    provider.script(rounds("Hi."))
    with monkeypatch.context() as patch:
        patch.setattr(harness.core.table, "write", crashing)
        assert (await harness.ask("Hello"))["status"] == "completed"
    assert (len(crashes), (await total(harness))["tasks"]) == (1, int(stored))

    await asyncio.gather(*(tick(harness.app, restart=True) for _ in range(3)))
    assert (await total(harness))["tasks"] == 1


async def test_reading_takes_no_more_records_as_tasks_grow(harness, provider, monkeypatch):
    provider.script(rounds("Hi."))
    tasks = 2 * SHARDS + 1
    await asyncio.gather(*(harness.admin.say("Hello") for _ in range(tasks)))
    await asyncio.gather(*(harness.run() for _ in range(tasks)))
    await tick(harness.app, restart=True)
    call, read = harness.core.table._call, []

    async def counting(operation, **request):
        reply = await call(operation, **request)
        read.extend(reply.get("Items", []))
        return reply

    monkeypatch.setattr(harness.core.table, "_call", counting)
    assert (await total(harness))["tasks"] == tasks
    assert 0 < len(read) <= 2 * SHARDS  # The hour may turn while they run.


async def test_new_feedback_and_scores_replace_the_old(harness, provider, assess):
    provider.script(rounds("Hi."))
    task = await harness.ask("Hello")
    await tick(harness.app, restart=True)
    quality = [{"of": "quality", "by": "judge", "score": 0.25, "reason": "Thin."}]
    for rating, reason in (("up", "clear"), ("down", "wrong")):
        feedback = {"admin": {"rating": rating, "reason": reason}}
        await assess(task["id"], feedback=feedback, marks=quality, review="done")
        await tick(harness.app, restart=True)

    figures = await total(harness)
    assert (figures["tasks"], figures["thumbs_up"], figures["thumbs_down"]) == (1, 0, 1)
    assert figures["complaints"] == {"wrong": 1}
    assert figures["scores"] == {
        name: {"mean": 0.25, "count": 1} for name in ("overall", "quality")
    }


async def test_time_spent_waiting_for_a_person_is_not_latency(harness, provider, tools):
    provider.script(rounds(Say(calls=[Call("mail", {"what": "it"}, id="one")]), "Sent."))
    task_id = (await harness.ask("Mail it"))["id"]
    assert (await total(harness))["tasks"] == 0
    await asyncio.sleep(0.3)
    await harness.admin.ok("POST", f"/api/tasks/{task_id}/approvals/one", approve=True)
    await harness.run()

    task = await harness.admin.task(task_id)
    whole = datetime.fromisoformat(task["ended_at"]) - datetime.fromisoformat(task["created_at"])
    assert (await total(harness))["task_ms"]["p50"] <= whole.total_seconds() * 1000 - 290


@pytest.mark.parametrize("seed", range(5))
def test_shares_add_up_in_any_order_and_can_be_taken_back(seed):
    chance = random.Random(seed)
    times = sorted(round(chance.lognormvariate(8, 1)) for _ in range(200))
    shares = [
        Totals(task_time=Histogram.of(ms), models={chance.choice("ab"): ModelUse(cost=ms)})
        for ms in times
    ]
    whole = Totals.sum(shares)

    assert Totals.sum(chance.sample(shares, len(shares))) == whole
    assert whole.minus(Totals.sum(shares[1:])) == shares[0]
    high = next(bound for bound in BOUNDS_MS if bound >= times[189])
    assert BOUNDS_MS[BOUNDS_MS.index(high) - 1] <= whole.task_time.quantile(0.95) <= high
