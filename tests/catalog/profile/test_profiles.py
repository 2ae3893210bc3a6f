from datetime import timedelta

import pytest

from stepwell.catalog.profile import profiles
from stepwell.services.records import now
from tests.catalog.shop import where

SAID = {"category": "Laptop", "budget": {"max": 900}, "preferences": ["quiet"]}
OPEN = {"category": "Laptop"}


@pytest.fixture
async def intent(shop):
    await shop.open()

    async def of(message, slots, **more):
        [event] = await shop.events(await shop.ask(message, slots, **more), "intent")
        return event

    return of


@pytest.fixture
def after(monkeypatch):
    return lambda days: monkeypatch.setattr(profiles, "now", lambda: now() + timedelta(days))


async def test_the_profile_fills_only_empty_slots_and_only_for_the_same_kind_of_item(intent, shop):
    await intent("A quiet laptop under 900", SAID)
    later = await intent("A laptop", OPEN)
    assert (later["budget"]["max"], later["from_profile"]) == (900, ["budget", "preferences"])
    assert "Nord Feather 14" not in shop.briefing.partition("Rows that")[2]

    dearer = await intent("From 1000", OPEN | {"constraints": where(("Price", ">=", 1000))})
    assert (dearer["budget"], dearer["from_profile"]) == (None, ["preferences"])
    assert (await intent("Up to 2000", OPEN | {"budget": {"max": 2000}}))["budget"]["max"] == 2000
    assert (await intent("A phone", {"category": "Phone"}))["from_profile"] == []


async def test_a_wish_fades_unless_the_user_says_it_again(intent, after):
    await intent("A quiet laptop under 900", SAID)
    after(50)
    assert "budget" in (await intent("A laptop", OPEN))["from_profile"]
    # The intent model repeats the budget, as it would from an answer that mentioned it.
    await intent("Another quiet one", SAID)
    after(70)
    assert (await intent("A laptop", OPEN))["from_profile"] == ["preferences"]


async def test_only_what_the_admins_rules_allow_is_kept(intent, shop, harness):
    rules = {"budget_max": 500, "allowed_preferences": ["Quiet", "small", "red"], "top_n": 1}
    assert (await (await harness.member()).put("/api/profile-rules", json=rules)).status_code == 403
    await shop.admin.ok("PUT", "/api/profile-rules", **rules)
    await intent("A shiny quiet laptop under 900", SAID | {"preferences": ["shiny", "quiet"]})
    await intent("A small quiet laptop", OPEN | {"preferences": ["small", "quiet"]})
    later = await intent("A laptop", OPEN)
    assert (later["budget"], later["preferences"]) == (None, ["quiet"])


async def test_a_shared_conversation_neither_uses_nor_feeds_the_profile(intent, shop, harness):
    await intent("A quiet laptop under 900", SAID)
    friend = await harness.member()
    await shop.admin.ok("PATCH", shop.path, everyone=True)
    shared = await shop.admin.conversation(catalogs=[shop.id])
    await shop.admin.ok("PATCH", f"/api/conversations/{shared}", members=[friend.user_id])
    assert (await intent("A laptop", OPEN, conversation=shared))["from_profile"] == []
    await intent("Under 600", OPEN | {"budget": {"max": 600}}, conversation=shared)
    assert (await intent("A laptop", OPEN))["budget"]["max"] == 900


async def test_users_see_and_clear_their_profile_with_their_memory(intent, shop):
    await intent("A quiet laptop under 900", SAID)
    assert "laptops, Laptop: budget up to 900" in (await shop.admin.get("/api/memory/export")).text
    await shop.admin.ok("DELETE", "/api/memory")
    assert (await intent("A laptop", OPEN))["from_profile"] == []
