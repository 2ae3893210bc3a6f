import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.web.steps import button

SERVER = Path(__file__).parents[1] / "connectors" / "mcp" / "old_desk.py"


def test_an_admin_adds_a_server_tries_a_tool_switches_one_off_and_deletes_it(visit, stack):
    page = visit(stack.admin_key, "/connectors")
    button(page, "Add a server").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("desk")
    dialog.get_by_text("A program (stdio)").click()
    dialog.get_by_role("textbox", name="Program").fill(sys.executable)
    dialog.get_by_label("Arguments, one on each line").fill(f"-S\n{SERVER}")
    button(dialog, "Save and test").click()

    page.get_by_role("button", name="2 tools").click()
    button(page.get_by_role("group", name="first"), "Try it").click()
    button(dialog, "Call it").click()
    expect(dialog).to_contain_text("first 完成")
    button(dialog, "Close").click()
    with page.expect_response(lambda reply: reply.request.method == "PATCH"):
        page.get_by_role("group", name="second").get_by_text("Off").click()
    offered = stack.client().get("/api/mcp/tools").json()["items"]
    assert [tool["name"] for tool in offered] == ["mcp__desk__first"]

    button(page, "Delete").click()
    button(dialog, "Delete").click()
    expect(page.get_by_text("No servers yet")).to_be_visible()
