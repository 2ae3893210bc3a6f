import json
import re

import pytest

from stepwell.tasks.cards import Slots
from tests.catalog.shop import ELECTRONICS, where
from tests.support.provider import Fail

LIGHT = {
    "category": "laptops",
    "budget": {"max": 900},
    "constraints": where(("RAM", ">=", "16 GB"), ("Weight", "<=", "1.4 kg")),
}


def listed(text):
    return re.findall(r"^\[\d+\] .*?Name: ([^;]+)", text, re.MULTILINE)


async def test_the_slots_that_the_model_is_asked_for_are_the_ones_that_filter(shop, provider):
    await shop.open(ELECTRONICS)
    task = await shop.ask("A light laptop under 900 with 16 GB", LIGHT | {"order_by": "Weight"})
    assert listed(shop.briefing) == ["Norvik Feather 14", "Tessel Air 13", "Quillon Flip 13"]

    [asked], [intent] = provider.chats("intent"), await shop.events(task, "intent")
    schema = json.JSONDecoder().raw_decode(asked.system, asked.system.index('{"$defs"'))[0]
    assert set(schema["properties"]) == set(Slots.model_fields) <= set(intent)
    assert (intent["route"], intent["budget"]["max"]) == ("filter", 900)
    assert "one of Laptop | Phone | Earphones" in asked.system


async def test_when_nothing_matches_the_nearest_rows_are_marked_with_what_they_miss(shop):
    await shop.open()
    slots = LIGHT | {"budget": {"max": 500}}
    task = await shop.ask("Under 500", slots, ("show_cards", {"ids": [shop.item_id(1)]}))
    assert "No row meets" in shop.briefing
    assert listed(shop.briefing)[0] == "Acme Air 13"
    assert task["cards"][0]["items"][0]["misses"] == ["Price <= 500 € (it has €849.00)"]


async def test_a_requirement_that_no_column_tests_is_not_dropped_silently(shop):
    await shop.open()
    await shop.ask("A red one", {"constraints": where(("Colour", "=", "red")), "order_by": "Fun"})
    assert "could not confirm it: Colour = red" in shop.briefing
    assert "could not confirm it: the order" in shop.briefing


async def test_a_vague_request_gets_one_question_and_then_an_answer(shop):
    await shop.open()
    vague = {"category": "Laptop", "clarify": "What is your budget?"}
    await shop.ask("A laptop", vague, answer="What is your budget?")
    assert "What is your budget?" in shop.briefing and not listed(shop.briefing)
    await shop.ask("No idea", vague, conversation=shop.conversation)
    assert len(listed(shop.briefing)) == 3


async def test_named_items_are_looked_up_and_an_unknown_one_is_called_so(shop):
    await shop.open()
    ids = {"ids": [shop.item_id(1), "Nord Feather 14"]}
    slots = {"kind": "compare", "items": ["air 13", "Nord Feather 99"]}
    task = await shop.ask("Compare them", slots, ("compare_items", ids))
    assert 'No item is called "Nord Feather 99"' in shop.briefing
    [card] = task["cards"]
    assert [item["price"] for item in card["items"]] == ["€849.00", "€1,299.00"]
    assert (card["kind"], "differ in: SKU, Name, Disk," in shop.results[0]) == ("comparison", True)


@pytest.mark.parametrize(("kind", "searches"), [("faq", True), ("recommend", False)])
async def test_only_a_question_that_is_not_about_items_searches_the_documents(
    shop, desk, kind, searches
):
    await shop.open()
    await desk.open(catalogs=[shop.id])
    await shop.ask(
        "How long is the Kestrel pump's warranty?", {"kind": kind}, conversation=desk.conversation
    )
    assert ("two years" in shop.briefing) is searches


async def test_the_turn_goes_on_when_the_intent_call_fails(shop, provider):
    await shop.open()
    provider.script(Fail(400), role="intent")
    conversation = await shop.admin.conversation(catalogs=[shop.id])
    task = await shop.harness.ask("A laptop", conversation)
    assert (task["status"], await shop.events(task, "intent")) == ("completed", [])
    assert "- Weight" in shop.briefing


async def test_small_talk_and_a_turn_with_no_catalog_cost_no_call(shop, provider):
    await shop.open()
    await shop.ask("Thanks!", {})
    assert shop.briefing == "Thanks!"
    await shop.harness.ask("A laptop")
    assert not provider.chats("intent")
    assert "query_catalog" not in provider.chats("chat")[-1].tools


async def test_a_model_that_invents_gets_no_card_and_its_text_is_flagged(shop):
    await shop.open()
    answer = (
        "The Acme Air 13 costs €799 and has 16 GB. "
        "The Zephyr Ultra 9 costs €849. The Acme Desk 15 is good too."
    )
    task = await shop.ask(
        "A light laptop under 900 with 16 GB",
        LIGHT,
        ("query_catalog", {"where": where(("Name", "contains", "desk"))}),
        ("show_cards", {"ids": ["Zephyr Ultra 9", *map(shop.item_id, (99, 3, 1, 2))]}),
        ("show_cards", {"ids": [shop.item_id(1)], "price": "€799"}),
        ("compare_items", {"ids": [shop.item_id(1), shop.item_id(3)]}),
        answer=answer,
    )
    fits, breaks = (card["items"][0] for card in task["cards"])
    assert (fits["title"], fits["price"], fits["misses"]) == ("Acme Air 13", "€849.00", [])
    assert [field["name"] for field in fits["fields"]][:3] == ["RAM", "Weight", "Disk"]
    assert [miss.split()[0] for miss in breaks["misses"]] == ["RAM", "Weight"]
    assert f"Refused: Zephyr Ultra 9, {shop.item_id(99)}, {shop.item_id(3)}" in shop.results[1]
    assert "behind this answer: €799, Zephyr Ultra 9." in task["answer"]
    assert "Acme Desk 15 does not meet: RAM >= 16 GB (it has 8GB)" in task["answer"]


async def test_a_true_answer_is_left_alone_and_cites_its_row(shop):
    await shop.open()
    answer = "The Acme Air 13 costs €849.00 and weighs 1.12kg [1]."
    task = await shop.ask("A light laptop under 900", LIGHT, answer=answer)
    assert task["answer"] == answer
    assert [(c["kind"], c["path"]) for c in task["citations"]] == [("item", shop.item_id(1))]


async def test_in_a_general_answer_only_a_price_needs_a_row(shop):
    await shop.open()
    answer = "Most people need 12 GB for Windows 11. We have one for €123."
    task = await shop.ask("How much memory is enough?", {"kind": "faq"}, answer=answer)
    assert "behind this answer: €123." in task["answer"]


async def test_with_no_intent_a_near_miss_is_marked_by_the_models_own_query(shop):
    await shop.open()
    query = ("query_catalog", {"where": where(("Price", "<", 100))})
    task = await shop.ask("Cheap", None, query, ("show_cards", {"ids": ["004"]}))
    assert task["cards"][0]["items"][0]["misses"] == ["Price < 100 € (it has €449.00)"]


async def test_a_hidden_column_reaches_neither_a_model_nor_a_card(shop, provider):
    await shop.open()
    await shop.correct(Cost={"role": "hidden"})
    task = await shop.ask(
        "A laptop",
        {},
        ("item_details", {"id": "Acme Air 13"}),
        ("query_catalog", {"text": "402.22"}),
        ("query_catalog", {"order_by": "cost"}),
        ("show_cards", {"ids": [shop.item_id(1)]}),
    )
    everything = json.dumps([task["cards"], *(request.body for request in provider.requests)])
    assert task["cards"] and "Cost" not in everything and "611" not in everything
    assert "No row meets" in shop.results[1]


async def test_a_share_that_has_ended_gives_a_conversation_no_more_rows(shop, harness):
    await shop.open()
    reader = await harness.member()
    await shop.admin.ok("PATCH", shop.path, readers=[reader.user_id])
    conversation = await reader.conversation(catalogs=[shop.id])
    await shop.admin.ok("PATCH", shop.path, readers=[])
    await shop.ask("A laptop", {}, ("query_catalog", {}), conversation=conversation, person=reader)
    assert "Acme" not in shop.briefing + shop.results[0]
