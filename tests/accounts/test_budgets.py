import asyncio
from datetime import timedelta

import pytest

from stepwell.accounts import meter, spending
from stepwell.accounts.spending import INSTANCE, Month
from stepwell.errors import OverBudget
from stepwell.models.admin import ModelAdmin
from stepwell.models.errors import NotConfigured, Rejected
from stepwell.models.messages import Usage
from stepwell.models.prices import Price
from stepwell.wiring.core import Core
from tests.support.models import question, reply
from tests.support.provider import Fail, Gate, Say

ONE_EACH_HUNDRED = Price(input=0, output=10_000)


@pytest.fixture
def settings(settings, provider):
    return settings.model_copy(update={"model_url": provider.url, "model": "scripted"})


@pytest.fixture(autouse=True)
async def priced(cloud, provider):
    await ModelAdmin(cloud.gateway).set_prices("USD", {"scripted": ONE_EACH_HUNDRED})
    provider.script(lambda request: Say("Hi", usage=(1, request.body["max_tokens"])))


async def limit(cloud, **amounts):
    def edit(limits):
        for name, amount in amounts.items():
            setattr(limits, name, amount)

    await cloud.budgets.change(cloud.settings, edit)


async def spend(cloud, user, amount=1):
    return await reply(cloud.models_for(user), question(max_tokens=amount * 100))


async def standing(cloud, user=None):
    month, limits = Month.current(), await cloud.budgets.limits()
    if user:
        found = await cloud.budgets.of_user(month, limits, user)
    else:
        found = await cloud.budgets.of_instance(month, limits)
    return found.spent, found.level


async def committed(cloud):
    return await cloud.table.tally(Month.current().committed(INSTANCE)) / spending.UNITS


async def test_a_budget_warns_at_80_percent_and_stops_at_100(cloud, provider):
    await spend(cloud, "ana", 7)
    await limit(cloud, per_user=10)
    assert await standing(cloud, "ana") == (7, "ok")
    await spend(cloud, "ana")
    assert await standing(cloud, "ana") == (8, "warning")
    await spend(cloud, "ana", 2)
    assert await standing(cloud, "ana") == (10, "stopped")

    with pytest.raises(OverBudget, match="Your model budget"):
        await spend(cloud, "ana")
    assert len(provider.requests) == 3

    await spend(cloud, "ben")
    await limit(cloud, users={"ana": 20})
    await spend(cloud, "ana")
    assert await standing(cloud, "ana") == (11, "ok")


@pytest.mark.parametrize("limits", [{"instance": 5}, {"per_user": 5}])
async def test_the_stop_holds_when_many_workers_race(cloud, provider, limits):
    await limit(cloud, **limits)
    provider.script(Say("Hi", usage=(1, 100), first_token=0.1))
    workers = [cloud, Core(cloud.settings)]
    users = [f"user{n}" if "instance" in limits else "ana" for n in range(16)]

    calls = (spend(workers[n % 2], user) for n, user in enumerate(users))
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    await workers[1].close()

    assert sum(isinstance(outcome, OverBudget) for outcome in outcomes) == 11
    assert len(provider.requests) == 5
    assert (await standing(cloud))[0] == await committed(cloud) == 5


async def test_a_call_waits_for_others_to_free_what_they_did_not_use(cloud, provider):
    await limit(cloud, instance=5)
    provider.script(Say("Hi", usage=(1, 10), first_token=0.05))

    await asyncio.gather(*(spend(cloud, "ana", 4) for _ in range(3)))

    assert [request.body["max_tokens"] for request in provider.requests] == [400] * 3
    assert await committed(cloud) == 0.3


async def test_the_last_of_a_budget_buys_a_shorter_answer(cloud, provider):
    await limit(cloud, instance=30.005)

    await reply(cloud.models_for("ana"))
    with pytest.raises(OverBudget, match="workspace"):
        await reply(cloud.models_for("ben"))

    assert provider.requests[0].body["max_tokens"] == 3000
    assert await standing(cloud) == (30, "stopped")


async def test_failed_and_stopped_calls_give_back_what_they_held(cloud, provider):
    await limit(cloud, instance=5)
    provider.script(Fail(400))
    with pytest.raises(Rejected):
        await spend(cloud, "ana", 5)

    gate = Gate()
    provider.script(Say("Hi", gate=gate))
    call = asyncio.create_task(spend(cloud, "ana", 5))
    await asyncio.to_thread(gate.reached.wait, 30)
    assert await committed(cloud) == 5
    call.cancel()
    await asyncio.wait([call])

    assert await committed(cloud) == 0


async def test_what_a_killed_worker_held_comes_back_once(cloud, monkeypatch):
    await limit(cloud, instance=5)
    abandoned = await cloud.budgets.meter("ana").reserve(5, 5)
    monkeypatch.setattr(meter, "WAIT_SECONDS", 0)
    with pytest.raises(OverBudget, match="few minutes"):
        await spend(cloud, "ben")

    monkeypatch.setattr(meter, "now", lambda: abandoned.hold.until)
    await spend(cloud, "ben")
    assert await committed(cloud) == 1

    await abandoned.settle(Usage(role="chat", model="m", input_tokens=1, output_tokens=1, cost=2))
    assert await committed(cloud) == 3


async def test_a_new_month_starts_afresh(cloud, monkeypatch):
    await limit(cloud, instance=1)
    await spend(cloud, "ana")
    later = spending.now() + timedelta(days=31)
    monkeypatch.setattr(spending, "now", lambda: later)

    await spend(cloud, "ana")

    assert await standing(cloud) == (1, "stopped")


async def test_a_restart_with_an_unpriced_model_does_not_slip_past_the_budget(cloud, provider):
    await limit(cloud, instance=5)
    restarted = Core(cloud.settings.model_copy(update={"model": "newer"}))

    with pytest.raises(NotConfigured, match='"newer" has no price'):
        await spend(restarted, "ana")
    await restarted.close()

    assert not provider.requests
