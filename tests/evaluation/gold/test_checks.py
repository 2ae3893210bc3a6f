import json

from tests.catalog.shop import Shop
from tests.support.evaluating import case
from tests.support.provider import Call, Say, rounds


async def test_slots_and_cards_are_held_to_what_the_catalog_read_and_showed(
    harness, evaluations, provider
):
    shop = Shop(harness, provider)
    await shop.open()
    provider.script(json.dumps({"kind": "recommend", "budget": {"max": 900}}), role="intent")
    show = Call("show_cards", {"ids": [shop.item_id(1)]})
    provider.script(rounds(Say(calls=[show]), "This one."), role="chat")
    slots = {"budget": {"max": 900}, "kind": "compare"}
    asked = case("air", "A laptop under 900", slots=slots, cards=["air 13", "Desk 15"])
    [result] = (await evaluations.run([asked], catalogs=[shop.id]))["cases"]
    assert [mark["reason"] for mark in result["marks"] if mark["by"] == "expectation"] == [
        'A card shows "air 13".',
        'No card shows "Desk 15".',
        "The slot budget is as expected.",
        "The slot kind is recommend, and should be compare.",
    ]
