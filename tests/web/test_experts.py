from playwright.sync_api import expect

from tests.support.skills import loading, skill_md
from tests.web.steps import button, expect_finished


def test_a_skill_is_imported_and_an_expert_is_made_with_it_and_asked(page, provider):
    def import_skill(text):
        file = {"name": "SKILL.md", "mimeType": "text/markdown", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    page.goto("/skills")
    import_skill(skill_md(name="Refunds"))
    expect(page.get_by_role("dialog")).to_contain_text("SKILL.md: name:")
    page.keyboard.press("Escape")
    import_skill(skill_md())
    expect(page.get_by_role("link", name="/refunds")).to_be_visible()

    page.goto("/experts")
    button(page, "New expert").click()
    page.get_by_label("Name").fill("Clerk")
    button(page, "Create").click()
    page.get_by_label("Instructions").fill("You are the clerk.")
    page.get_by_label("Suggested questions").fill("May I have a refund?\n")
    page.reload()
    page.get_by_role("combobox", name="Skills").fill("ref")
    page.get_by_role("option", name="refunds").click()
    page.keyboard.press("Escape")
    button(page, "Publish").click()
    expect(page.get_by_text("Revision 1 is live")).to_be_visible()

    provider.script(loading("refunds"), role="chat")
    page.get_by_role("link", name="Ask", exact=True).click()
    button(page, "May I have a refund?").click()
    expect_finished(page)
    expect(button(page, "Clerk")).to_be_visible()
    request = provider.chats()[-1]
    assert "You are the clerk." in request.system
    assert "within 30 days" in request.results[0]
