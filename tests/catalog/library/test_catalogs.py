import asyncio

import httpx2
import pytest

from tests.catalog.shop import LAPTOPS, picture, where


async def test_an_import_can_be_queried_in_pages_with_numbers_in_the_columns_unit(shop):
    catalog = await shop.open()
    columns = {each["name"]: (each["type"], each["unit"]) for each in catalog["columns"]}
    assert (catalog["status"], catalog["row_count"]) == ("ready", 4)
    assert [columns[name] for name in ("SKU", "Disk", "Price")] == [
        ("text", None),
        ("number", "GB"),
        ("number", "€"),
    ]

    asked = {"order_by": "-Price", "limit": 2}
    first = await shop.query(("Disk", ">=", 512), **asked)
    second = await shop.query(("Disk", ">=", 512), **asked, cursor=first["next"])
    rows = [(row["SKU"], row["Price"]) for row in first["items"] + second["items"]]
    assert (rows, first["total"]) == ([("003", 1299), ("001", 849), ("002", 579)], 3)
    assert second["next"] is None


async def test_a_large_file_goes_straight_to_storage_and_only_its_sender_can_use_it(shop, harness):
    upload = await shop.admin.ok("POST", "/api/catalog-uploads", size=len(LAPTOPS.encode()))
    httpx2.put(upload["url"], content=LAPTOPS.encode(), trust_env=False).raise_for_status()
    form = {"name": "big", "upload": upload["id"], "filename": "big.csv"}
    assert (await (await harness.member()).post("/api/catalogs", data=form)).status_code == 404
    shop.path = f"/api/catalogs/{(await shop.admin.post('/api/catalogs', data=form)).json()['id']}"
    assert (await shop.settled())["row_count"] == 4
    assert (await shop.admin.post("/api/catalog-uploads", json={"size": 10**9})).status_code == 413


async def test_with_a_key_importing_again_updates_or_replaces_and_never_doubles(shop):
    await shop.open(key="SKU")
    before = await shop.items()
    assert (await shop.import_again(LAPTOPS))["row_count"] == 4

    updated = await shop.import_again("sku;price\n001;799,00 €\n009;5,00 €\n")
    assert [updated["report"][each] for each in ("added", "changed", "removed")] == [1, 1, 0]
    [row] = (await shop.query(("SKU", "=", "001")))["items"]
    assert (row["Name"], row["Price"], updated["row_count"]) == ("Acme Air 13", 799, 5)

    replaced = await shop.import_again("SKU,Name\n003,Nord Feather 14\n", mode="replace")
    assert (replaced["row_count"], replaced["report"]["removed"]) == (1, 4)
    assert (await shop.items())["Nord Feather 14"]["id"] == before["Nord Feather 14"]["id"]
    assert len(await shop.stored()) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("SKU,Name\n001,A\n001,B\n", 'Two items have "001"'),
        ("Name,RAM\nA,4GB\n", 'no column "SKU"'),
    ],
)
async def test_a_failed_import_names_its_cause_and_keeps_the_rows(shop, content, cause):
    await shop.open(key="SKU")
    catalog = await shop.import_again(content)
    assert (catalog["status"], (await shop.query())["total"]) == ("failed", 4)
    assert cause in catalog["error"]


async def test_an_import_undoes_edits_by_hand_only_when_told_to(shop):
    await shop.open()
    await shop.admin.ok("POST", f"{shop.path}/items", cells={"Name": "Mine"})
    assert (await shop.send(f"{shop.path}/imports", LAPTOPS)).status_code == 409
    assert (await shop.import_again(LAPTOPS, mode="replace"))["row_count"] == 4


async def test_an_answer_settles_a_column_for_this_import_and_the_next(shop):
    catalog = await shop.open("Name;Stock\nBolt;1.234\nNut;2.500\n")
    refused = await shop.admin.post(f"{shop.path}/query", json={"where": where(("Stock", ">", 9))})
    assert (refused.status_code, "1.234" in refused.json()["detail"]) == (422, True)

    await shop.correct(Stock=catalog["columns"][1]["question"]["choices"][1]["correction"])
    await shop.import_again("Name;Stock\nPin;3.750\n")
    assert (await shop.query(("Stock", ">", 9)))["items"] == [{"Name": "Pin", "Stock": 3750}]


async def test_another_unit_converts_the_column_unless_nothing_fits_it(shop):
    await shop.open()
    await shop.correct(Weight={"unit": "kg"})
    assert [row["Weight"] for row in (await shop.query())["items"]] == [1.12, 2.1, 0.99, 0.221]
    refused = await shop.admin.patch(f"{shop.path}/columns", json={"Weight": {"unit": "GB"}})
    assert refused.status_code == 422


async def test_edits_made_at_once_are_all_kept_and_bad_ones_refused(shop):
    await shop.open(key="SKU")
    items = f"{shop.path}/items"
    await asyncio.gather(
        shop.admin.ok("POST", items, cells={"SKU": "005", "Name": "New", "Disk": "2 TB"}),
        shop.admin.ok("PATCH", f"{items}/{shop.item_id(1)}", cells={"Disk": "4TB"}),
        shop.admin.ok("DELETE", f"{items}/{shop.item_id(2)}"),
    )
    assert [row["Disk"] for row in (await shop.query())["items"]] == [4096, 1024, 128, 2048]
    for cells in ({"SKU": "001"}, {"SKU": "9", "Disk": "big"}, {"Name": "No key"}, {"Nope": "x"}):
        assert (await shop.admin.post(items, json={"cells": cells})).status_code == 422
    assert len(await shop.stored()) == 1


async def test_a_picture_is_stored_as_a_jpeg_and_goes_with_its_item(shop):
    await shop.open()
    item = f"{shop.path}/items/{shop.item_id(1)}"
    assert (await shop.send(f"{item}/files", b"<svg onload=x>", "a.png")).status_code == 422
    [image] = (await shop.send(f"{item}/files", picture("red"), "red.png")).json()["images"]
    served = await shop.admin.get(f"{shop.path}/files/{image}")
    assert served.content.startswith(b"\xff\xd8")
    assert served.headers["content-disposition"].startswith("attachment")

    await shop.admin.ok("DELETE", item)
    assert (await shop.admin.get(f"{shop.path}/files/{image}")).status_code == 404
    assert not [key for key in await shop.stored() if image in key]


async def test_to_an_outsider_a_catalog_does_not_exist(shop, harness):
    await shop.open()
    outsider, item = await harness.member(), f"/items/{shop.item_id(1)}"
    for method, path, body in [
        *(("GET", path, None) for path in ("", "/items", item, "/files/x", "/extractions/x")),
        *(("DELETE", path, None) for path in ("", item, f"{item}/files/x")),
        ("POST", "/query", {}),
        ("POST", "/items", {"cells": {"Name": "x"}}),
        ("PATCH", "", {"name": "Mine"}),
        ("PATCH", "/columns", {"Cost": {"role": "plain"}}),
        ("PUT", "/key", {"column": "SKU"}),
    ]:
        assert (await outsider.request(method, shop.path + path, json=body)).status_code == 404, (
            path
        )
    assert (await outsider.ok("GET", "/api/catalogs"))["items"] == []
    for unusable in (shop.id, "unknown"):
        started = await outsider.post("/api/conversations", json={"catalogs": [unusable]})
        assert started.status_code == 404


async def test_a_reader_can_neither_edit_nor_learn_a_hidden_column(shop, harness):
    await shop.open()
    reader = await harness.member()
    await shop.correct(Cost={"role": "hidden"})
    await shop.admin.ok("PATCH", shop.path, readers=[reader.user_id])

    query = f"{shop.path}/query"
    for reply in (await reader.get(shop.path), await reader.get(f"{shop.path}/items")):
        assert reply.is_success and "Cost" not in reply.text
    assert "Cost" not in (await reader.ok("POST", query, limit=9))["items"][0]
    assert (await reader.ok("POST", query, text="611.11"))["total"] == 0
    for body in ({"where": where(("Cost", "<", 500))}, {"order_by": "Cost"}):
        assert (await reader.post(query, json=body)).status_code == 422
    assert (await reader.delete(f"{shop.path}/items/{shop.item_id(1)}")).status_code == 403


async def test_deleting_leaves_nothing_even_in_the_middle_of_an_import(shop):
    await shop.open()
    await shop.send(f"{shop.path}/imports", LAPTOPS)
    await shop.admin.ok("DELETE", shop.path)
    assert (await shop.admin.get(shop.path)).status_code == 404
    await shop.work()
    assert await shop.stored() == []
