from playwright.sync_api import expect

from tests.web.steps import add_documents, ask, button, collection_with

FACT = "The lighthouse keeper rings the fog bell every 45 seconds."
# Each of these pictures is one character to the server and two to a browser.
FILLER = "\n\n".join(f"## Log {n} 🌊🌊🌊\n\n" + "Calm water all day. " * 30 for n in range(60))
MANUAL = f"# Manual\n\n{FILLER}\n\n## Signals\n\nGulls 🐦 nest here. {FACT} Boats wait.\n"


def test_an_uploaded_folder_gives_a_hit_and_an_answer_that_open_at_the_passage(
    page, member, provider, tmp_path
):
    folder = tmp_path / "harbour"
    folder.mkdir()
    (folder / "manual.md").write_text(MANUAL, encoding="utf-8")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and then nothing")
    (folder / ".DS_Store").write_bytes(b"clutter")
    page.get_by_role("link", name="Collections", exact=True).click()
    button(page, "New collection").click()
    page.get_by_label("Name").fill("Harbour")
    button(page, "Create").click()
    page.locator("input[webkitdirectory]").set_input_files(folder)
    collection = page.url.rsplit("/", 1)[1]

    expect(page.get_by_role("row", name="harbour/manual.md")).to_contain_text("Ready")
    expect(button(page.get_by_role("row", name="harbour/broken.pdf"), "Retry")).to_be_visible()
    expect(page.get_by_text("1 hidden or system file was passed over.")).to_be_visible()

    page.get_by_role("tab", name="Search").click()
    page.get_by_label("Query").fill("lighthouse fog bell")
    button(page, "Search").click()
    expect(page.get_by_role("group", name="Stages")).to_contain_text("Keywords")
    button(page, "1. harbour/manual.md").click()
    expect(page.get_by_role("dialog").locator("mark").filter(has_text=FACT)).to_be_visible()
    button(page, "Close").click()

    provider.script(f"{FACT} [1]", role="chat")
    page.get_by_role("link", name="Ask", exact=True).click()
    ask(page, "How often does the lighthouse keeper ring the fog bell?")
    expect(button(page, "Source 1")).to_be_visible()

    add_documents(member, collection, {"harbour/manual.md": "The bell is gone."})
    button(page, "Source 1").click()
    source = page.get_by_role("tabpanel", name="Source")
    expect(source.locator("mark")).to_have_text(FACT)
    expect(source.locator("mark")).to_be_in_viewport()
    expect(source).to_contain_text("This is the revision that was quoted.")


def test_a_dropped_file_too_large_for_one_request_goes_straight_to_storage(visit, member):
    collection = member.post("/api/collections", json={"name": "Large"}).json()["id"]
    page = visit(member.api_key, f"/collections/{collection}")
    dropped = page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        const html = `<html><body><p>Short.</p><!-- ${"x".repeat(4_500_000)} --></body></html>`;
        transfer.items.add(new File([html], "large.html"));
        return transfer;
    }""")
    with page.expect_request(lambda request: request.method == "PUT") as upload:
        page.get_by_text("Drop files or folders").dispatch_event("drop", {"dataTransfer": dropped})

    expect(page.get_by_role("row", name="large.html")).to_contain_text("Ready")
    assert "authorization" not in upload.value.headers


def test_a_draft_survives_a_reload_and_both_kinds_of_conflict(visit, member):
    collection, documents = collection_with(member, {"notes.md": "First words."})
    document = f"/documents/{documents['notes.md']}"
    page = visit(member.api_key, f"{document}/edit")
    editor = page.get_by_label("Text, in Markdown")
    editor.fill("My words.")
    member.put(f"/api{document}/draft", json={"text": "Their draft."}).raise_for_status()
    page.reload()

    button(page, "Save draft").click()
    expect(page.get_by_role("alert")).to_contain_text("Their draft.")
    expect(editor).to_have_value("My words.")
    button(page, "Keep mine").click()

    add_documents(member, collection, {"notes.md": "Their upload."})
    button(page, "Publish").click()
    expect(page.get_by_role("alert")).to_contain_text("Their upload.")
    button(page, "Keep mine").click()
    button(page, "Publish").click()

    expect(page.get_by_role("row", name="Revision 3")).to_contain_text("Current")
    assert member.get(f"/api{document}/text").text.strip() == "My words."
