import asyncio

from tests.support.office import calling, items, project_with


async def test_items_added_at_once_get_numbers_that_are_never_used_again(harness):
    admin, (_, path) = harness.admin, await project_with(harness.admin)
    added = await asyncio.gather(*(admin.ok("POST", f"{path}/items", title=t) for t in "abcd"))
    assert sorted(item["id"] for item in added) == [1, 2, 3, 4]
    await admin.ok("DELETE", f"{path}/items/4")
    assert (await admin.ok("POST", f"{path}/items", title="e"))["id"] == 5


async def test_a_change_touches_only_what_it_names(harness):
    admin, (_, path) = harness.admin, await project_with(harness.admin)
    await admin.ok("POST", f"{path}/items", title="Plan", assignee_id="admin", due_on="2031-01-02")
    item = await admin.ok("PATCH", f"{path}/items/1", status="doing", due_on=None)
    assert (item["title"], item["assignee_id"], item["due_on"]) == ("Plan", "admin", None)

    stranger = {"assignee_id": (await harness.member()).user_id}
    assert (await admin.patch(f"{path}/items/1", json=stranger)).status_code == 404
    assert (await admin.post(f"{path}/items", json={"notes": "No title"})).status_code == 422


async def test_the_agent_adds_moves_and_lists_items_with_the_senders_rights(harness, provider):
    ben = await harness.member("Ben")
    project, path = await project_with(harness.admin, ben)
    talk = await ben.conversation(project_id=project)

    async def use(tool, **args):
        calling(provider, tool, **args)
        return (await harness.ask("Go on", talk, ben))["answer"]

    assert "Added #1" in await use("add_work_item", title="Order filters", assignee="ben")
    assert "Admin, Ben" in await use("update_work_item", number=1, assignee="Nobody")
    assert "no such work item" in await use("update_work_item", number=9, status="done")
    await use("update_work_item", number=1, status="doing", notes=None, assignee=None)
    assert "#1 Order filters (doing; assigned to Ben" in await use("list_work_items")
    assert "Work items: 0" in await use("list_work_items", status="todo")
    (item,) = await items(harness.admin, f"{path}/items")
    assert (item["updated_by"], item["conversation_id"]) == (ben.user_id, talk)

    await harness.ask("Outside a project")
    assert "add_work_item" not in provider.chats()[-1].tools
