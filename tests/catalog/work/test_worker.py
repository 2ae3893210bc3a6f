import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from reportlab.pdfgen.canvas import Canvas

from stepwell.catalog.work import worker
from stepwell.wiring.tick import tick
from tests.catalog.shop import LAPTOPS, picture


class Crash(BaseException):
    pass


async def begin(shop):
    created = await shop.send("/api/catalogs", LAPTOPS, name="laptops")
    shop.path = f"/api/catalogs/{created.json()['id']}"
    assert created.json()["status"] == "indexing"


@pytest.mark.parametrize("moment", range(3))
async def test_an_import_that_dies_at_any_write_happens_once_after_a_restart(
    shop, harness, monkeypatch, moment
):
    await begin(shop)
    write, writes = harness.core.table.write, []

    async def dying(*changes):
        writes.append(changes)
        if moment == len(writes) - 1:
            raise Crash
        await write(*changes)
        if moment == len(writes) == 2:
            raise Crash

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(harness.core.table, "write", dying)
        await shop.work()
    await tick(harness.app, restart=True)
    catalog = await shop.settled()
    assert (catalog["status"], catalog["row_count"], catalog["version"]) == ("ready", 4, 1)


async def test_a_file_that_kills_every_worker_fails_and_does_not_stay_indexing(
    shop, harness, monkeypatch
):
    def die(*_):
        raise MemoryError

    await begin(shop)
    monkeypatch.setattr(worker, "read_sheet", die)
    for _ in range(worker.MAX_TRIES):
        with pytest.raises(MemoryError):
            await shop.work()
        await tick(harness.app, restart=True)
    catalog = await shop.settled()
    assert (catalog["status"], catalog["error"]) == ("failed", worker.GAVE_UP)


@pytest.fixture
def site():
    class Pictures(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(picture("red") if self.path == "/red.png" else b"<html>")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Pictures) as server:
        server.asked, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


async def test_pictures_are_copied_once_and_only_through_the_guard(shop, site):
    table = f"Name,Photo\nRed,http://{site.host}/red.png\nPage,http://{site.host}/page.png\n"
    barred = await shop.open(table)
    assert (barred["status"], site.asked) == ("ready", [])
    assert "not copied: 2" in barred["picture_problem"]

    await shop.admin.ok("PUT", "/api/allowed-hosts", hosts=[site.host])
    await shop.import_again(table)
    catalog, items = await shop.import_again(table), await shop.items()
    assert (catalog["tending"], site.asked.count("/red.png")) == (False, 1)
    assert "page.png. The file is not a picture" in catalog["picture_problem"]
    assert (await shop.admin.get(f"{shop.path}/files/{items['Red']['images'][0]}")).is_success
    assert items["Page"]["images"] == []


async def test_an_item_from_a_pdf_waits_for_review_and_keeps_its_datasheet(shop, provider):
    await shop.open()
    await shop.correct(Cost={"role": "hidden"})
    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(60, 700, "The Acme Slim 12 weighs 0.9 kg. Its charger gives 45 W.")
    canvas.save()
    read = {"Name": "Acme Slim 12", "weight": "0.9kg", "RAM": "32 GB", "Colour": "red"}
    cells = [{"column": column, "value": value} for column, value in read.items()]
    provider.script(json.dumps({"cells": cells}), role="intent")

    begun = (await shop.send(f"{shop.path}/extractions", pdf.getvalue(), "slim.pdf")).json()
    assert (await shop.settled())["row_count"] == 4
    found = await shop.admin.ok("GET", f"{shop.path}/extractions/{begun['id']}")
    assert found["values"] == {"Name": "Acme Slim 12", "Weight": "0.9kg", "RAM": "32 GB"}
    assert found["doubtful"] == ["RAM"]
    assert "Cost" not in provider.chats("intent")[0].system

    item = await shop.admin.ok(
        "POST", f"{shop.path}/items", cells=found["values"], extraction=found["id"]
    )
    await shop.work()
    answer = "The Acme Slim 12 has a 45 W charger."
    task = await shop.ask("Charger?", None, ("item_details", {"id": item["id"]}), answer=answer)
    assert "45 W" in shop.results[0]
    assert "⚠" not in task["answer"]


async def test_an_extraction_from_what_is_no_pdf_says_so(shop):
    await shop.open()
    begun = (await shop.send(f"{shop.path}/extractions", b"words", "a.pdf")).json()
    await shop.work()
    found = await shop.admin.ok("GET", f"{shop.path}/extractions/{begun['id']}")
    assert (found["status"], "not a PDF" in found["error"]) == ("failed", True)
