import docx
from playwright.sync_api import expect

from tests.support.provider import Call, Say, rounds
from tests.web.steps import ask, button, last_turn


def write(page, provider, markdown):
    call = Call("create_artifact", {"path": "报告 1.docx", "markdown": markdown})
    provider.script(rounds(Say(calls=[call]), "Here it is."), role="chat")
    ask(page, "Write it up")


def test_an_artifact_is_previewed_in_a_sandboxed_frame_and_downloaded_by_version(page, provider):
    write(page, provider, "# Draft\nFirst <script>try</script>")
    expect(button(last_turn(page), "Regenerate")).to_be_visible()
    write(page, provider, "# Final\nSecond try")
    block = page.get_by_role("group", name="报告 1.docx").filter(has_text="Version 2")

    button(block, "Preview").click()
    frame = page.locator("iframe")
    expect(frame).to_have_attribute("sandbox", "")
    expect(frame.content_frame.get_by_text("Second try")).to_be_visible()
    page.get_by_label("Version", exact=True).select_option("1")
    expect(frame.content_frame.get_by_text("First <script>try</script>")).to_be_visible()

    with page.expect_download() as saved:
        button(block, "Download").click()
    assert saved.value.suggested_filename == "报告 1.docx"
    assert docx.Document(str(saved.value.path())).paragraphs[0].text == "Final"
