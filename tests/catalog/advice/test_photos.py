"""The embedder here sees only colour. Whether a real one tells products apart is not tested."""

import base64
import io

from PIL import Image

from tests.catalog.shop import picture
from tests.support.provider import Fail

TABLE = "Name,Notes\nPoppy Kettle,red steel kettle\nFern Lamp,green desk lamp\nSky Fan,blue fan\n"
UNSURE = "I can't tell from the photo"


def colour_of(request):
    [given] = request.body["input"]
    if isinstance(given, dict):
        content = base64.b64decode(given["image"])
        vector = Image.open(io.BytesIO(content)).convert("RGB").getpixel((0, 0))
    else:
        vector = [float(colour in given) for colour in ("red", "green", "blue")]
    return {"data": [{"embedding": list(vector)}]}


async def stock(shop, provider):
    provider.script(colour_of, route="embeddings")
    await shop.open(TABLE)
    for number, colour in ((1, "red"), (2, "lime")):
        await shop.send(f"{shop.path}/items/{shop.item_id(number)}/files", picture(colour), "a.png")
    [embedder] = (await shop.admin.ok("GET", "/api/embedders"))["items"]
    await shop.admin.ok("PATCH", shop.path, photo_search={"embedder": embedder})
    return await shop.settled()


async def show(shop, provider, colour, description):
    provider.script(description, role="vision")
    photo = {"media_type": "image/png", "data": base64.b64encode(picture(colour)).decode()}
    return await shop.ask("What is this?", {"kind": "lookup"}, images=[photo])


async def test_a_photo_is_matched_only_if_its_look_is_close_and_its_description_agrees(
    shop, provider
):
    assert (await stock(shop, provider))["embedded"] == 3
    for colour, description, finding in [
        ("red", "A kettle.", f"shows this item:\n[1] id {shop.item_id(1)}; Name: Poppy Kettle"),
        ("blue", "A fan.", f"shows this item:\n[1] id {shop.item_id(3)}; Name: Sky Fan"),
        ("red", "A desk lamp.", "its description fits others"),
        ("white", "A kettle.", "no picture in the catalog is much like it"),
    ]:
        task = await show(shop, provider, colour, description)
        assert finding in shop.briefing and "Rows that meet" not in shop.briefing
        assert (UNSURE in task["answer"]) is ("shows this item" not in finding)


async def test_with_no_embedder_only_a_name_that_can_be_read_is_a_match(shop, provider):
    await shop.open(TABLE)
    assert UNSURE in (await show(shop, provider, "red", "A red kettle."))["answer"]
    assert "Poppy Kettle" in shop.briefing
    assert UNSURE not in (await show(shop, provider, "red", "It says POPPY KETTLE."))["answer"]


async def test_only_new_pictures_are_embedded_and_a_refusal_is_shown_to_the_owner(shop, provider):
    await stock(shop, provider)
    provider.requests.clear()
    provider.script(Fail(400, "No images here."), route="embeddings")
    await shop.send(f"{shop.path}/items/{shop.item_id(3)}/files", picture("blue"), "a.png")
    catalog = await shop.settled()
    assert (catalog["status"], catalog["tending"]) == ("ready", False)
    assert "No images here" in catalog["picture_problem"]
    assert [request.body.get("modality") for request in provider.requests] == [None, "image"]
