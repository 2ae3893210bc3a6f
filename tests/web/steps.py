"""Small things that many journeys do."""

from playwright.sync_api import expect

from tests.support.stack import wait_until


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def message_box(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def ask(page, question):
    message_box(page).fill(question)
    message_box(page).press("Enter")


def last_turn(page):
    return page.get_by_role("article").last


def expect_finished(page):
    expect(button(last_turn(page), "Regenerate")).to_be_visible()


def collection_with(client, files):
    """Makes a collection through the API. Returns its id, and its documents' ids by path."""
    made = client.post("/api/collections", json={"name": "Handbook"}).raise_for_status().json()
    return made["id"], add_documents(client, made["id"], files)


def add_documents(client, collection_id, files):
    here = f"/api/collections/{collection_id}"
    parts = [("file", (path, text.encode())) for path, text in files.items()]
    added = client.post(f"{here}/documents", files=parts).raise_for_status().json()["items"]
    wait_until(lambda: client.get(here).json()["counts"]["indexing"] == 0, what="indexing")
    return {document["path"]: document["id"] for document in added}
