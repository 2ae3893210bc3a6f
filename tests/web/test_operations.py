from playwright.sync_api import expect

from tests.support.provider import Call, Say, rounds
from tests.web.steps import ask, button, collection_with, expect_finished, last_turn


def test_a_turn_can_be_inspected_and_then_counts_on_the_dashboard(visit, member, provider, stack):
    collection, _ = collection_with(member, {"leave.md": "Staff get 25 days of paid leave a year."})
    listing = Say(calls=[Call("list_documents")])
    provider.script(rounds(listing, "Staff get 25 days of paid leave a year [1]."), role="chat")
    page = visit(member.api_key, f"/?collection={collection}")
    ask(page, "How many days of paid leave?")
    expect_finished(page)
    button(last_turn(page), "Inspect").click()

    timeline = page.get_by_role("region", name="Timeline")
    for step in ("Keywords", "Fusion", "Round 1", "Round 2"):
        expect(timeline).to_contain_text(step)
    timeline.get_by_role("button", name="list_documents").click()
    expect(timeline).to_contain_text("leave.md")
    expect(page.get_by_role("region", name="Evidence")).to_contain_text("[1] leave.mdCitedScore")
    [listed] = member.get("/api/tasks").json()["items"]
    trace_id = member.get(f"/api/tasks/{listed['id']}").json()["trace_id"]
    expect(page.get_by_role("region", name="Trace id")).to_contain_text(trace_id)

    dashboard = visit(stack.admin_key, "/dashboard")
    expect(dashboard.get_by_role("region", name="Models")).to_contain_text("scripted")
    chart = dashboard.get_by_role("region", name="Time to first output")
    expect(chart.get_by_role("application")).to_be_visible()
