from playwright.sync_api import expect

from tests.support.provider import Call, Say, rounds
from tests.web.steps import ask, button, expect_finished


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_a_schedule_moves_a_projects_work_item_and_reports_to_the_inbox(visit, member, provider):
    move = Call("update_work_item", {"number": 1, "status": "done"})
    provider.script(rounds(Say(calls=[move]), "Filters are **in**."), marker="Chase the filters")
    page = visit(member.api_key, "/projects")
    button(page, "New project").click()
    page.get_by_role("textbox", name="Name").fill("Plant")
    button(page, "Create").click()
    button(page, "Add to To do").click()
    page.get_by_role("textbox", name="Title").fill("Order filters")
    button(page, "Save").click()
    page.get_by_role("article").drag_to(page.get_by_role("region", name="In progress"))
    expect(page.get_by_role("region", name="In progress")).to_contain_text("Order filters")

    page.get_by_role("link", name="Inbox").click()
    page.get_by_role("link", name="New schedule").click()
    page.get_by_role("textbox", name="Prompt").fill("Chase the filters")
    button(page, "Project").click()
    page.get_by_role("menuitemradio", name="Plant").click()
    choose(page, "Repeats", "Every day")
    button(page, "Create").click()
    expect(page.get_by_text("Every day at 09:00")).to_be_visible()
    button(page, "Run now").click()
    expect(page.get_by_role("article")).to_contain_text("Filters are in.")

    page.get_by_role("link", name="Inbox").click()
    page.get_by_role("article").get_by_role("link", name="Chase the filters").click()
    button(page, "Tracking").click()
    choose(page, "Status", "Resolved")
    button(page, "Save").click()
    button(page, "Plant").click()
    page.get_by_role("menuitem", name="Open the project").click()
    expect(page.get_by_role("region", name="Done")).to_contain_text("Order filters")
    page.get_by_role("tab", name="Conversations").click()
    expect(page.get_by_role("row", name="Chase the filters")).to_contain_text("Resolved")


def test_a_suggested_memory_is_kept_from_under_the_answer_and_then_forgotten(page, provider):
    look, note = Call("list_files", {}), Call("remember", {"text": "Owns a yellow kayak"})
    provider.script(rounds(Say(calls=[look]), Say(calls=[note]), "Noted."), marker="my boat")
    ask(page, "Look up my boat")
    expect_finished(page)
    button(page.get_by_role("group", name="Owns a yellow kayak"), "Remember").click()
    page.get_by_role("link", name="Memory updated").click()

    expect(page.get_by_role("article")).to_contain_text("Owns a yellow kayak")
    button(page, "Forget").click()
    button(page.get_by_role("dialog"), "Forget").click()
    expect(page.get_by_text("Nothing yet.")).to_be_visible()
