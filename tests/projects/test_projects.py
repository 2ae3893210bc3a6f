import pytest

from stepwell.projects.records import partition
from stepwell.services.records import Record
from stepwell.wiring.tick import tick
from tests.support.asking import HANDBOOK
from tests.support.office import calling, items, project_with


@pytest.fixture
async def ben(harness):
    return await harness.member("Ben")


async def statuses(person, *paths):
    return {(await person.get(path)).status_code for path in paths}


async def test_each_role_has_its_rights_and_an_outsider_sees_nothing(harness, ben):
    owner, viewer, outsider = await harness.member(), await harness.member(), harness.admin
    project, path = await project_with(owner, ben)
    await owner.ok("PUT", f"{path}/members/{viewer.user_id}", role="viewer")
    await owner.ok("POST", f"{path}/items", title="Plan")
    talk = await owner.conversation(project_id=project)
    asks = [
        ("GET", path, None, "read"),
        ("GET", f"{path}/items", None, "read"),
        ("GET", f"/api/conversations?project_id={project}", None, "read"),
        ("GET", f"/api/conversations/{talk}/export", None, "read"),
        ("PATCH", path, {"instructions": "Be brief."}, "write"),
        ("POST", f"{path}/items", {"title": "More"}, "write"),
        ("PATCH", f"{path}/items/1", {"status": "done"}, "write"),
        ("DELETE", f"{path}/items/2", None, "write"),
        ("POST", "/api/conversations", {"project_id": project}, "write"),
        ("POST", f"/api/conversations/{talk}/messages", {"content": "Hi"}, "write"),
        ("PATCH", f"/api/conversations/{talk}", {"tracking": {"status": "open"}}, "write"),
        ("PUT", f"{path}/members/{ben.user_id}", {"role": "owner"}, "own"),
        ("DELETE", f"{path}/members/{owner.user_id}", None, "own"),
        ("DELETE", path, None, "own"),
    ]
    for method, url, body, needs in asks:
        replies = [await each.request(method, url, json=body) for each in (outsider, viewer, ben)]
        got = [200 if reply.is_success else reply.status_code for reply in replies]
        expected = {"read": [200, 200], "write": [403, 200], "own": [403, 403]}[needs]
        assert got == [404, *expected], (method, url)
    assert await items(outsider, "/api/projects") == []
    assert [each["role"] for each in await items(viewer, "/api/projects")] == ["viewer"]


async def test_a_removed_member_loses_everything_at_once(desk, ben):
    harness, collection = desk.harness, await desk.shelf.collection(HANDBOOK)
    project, path = await project_with(harness.admin, ben)
    await harness.admin.ok("PUT", f"{path}/collections/{collection.id}")
    talk = await ben.conversation(project_id=project)
    task = await ben.say("How much leave is there?", talk)
    paths = [path, f"{path}/items", f"/api/collections/{collection.id}/documents"]
    paths += [f"/api/conversations/{talk}/messages", f"/api/tasks/{task}"]
    assert await statuses(ben, *paths) == {200}

    await harness.admin.ok("DELETE", f"{path}/members/{ben.user_id}")
    await harness.run()

    assert await statuses(ben, *paths, f"/api/tasks/{task}/events") == {404}
    for listing in ("projects", "collections", "conversations", "tasks"):
        assert await items(ben, f"/api/{listing}") == []
    assert (await harness.admin.task(task))["status"] == "failed"
    assert desk.provider.chats() == []


async def test_a_task_gets_the_projects_instructions_and_collections(desk):
    harness, collection = desk.harness, await desk.shelf.collection(HANDBOOK)
    project, path = await project_with(harness.admin, instructions="Answer in {verse}.")
    await harness.admin.ok("PUT", f"{path}/collections/{collection.id}")
    latecomer = await harness.member()
    await harness.admin.ok("PUT", f"{path}/members/{latecomer.user_id}", role="editor")

    talk = await latecomer.conversation(project_id=project)
    await harness.ask("How many days of paid leave?", talk, latecomer)
    request = desk.provider.chats()[-1]
    assert "Answer in {verse}." in request.system and "25 days" in request.question


async def test_a_shared_conversation_draws_on_no_memory_or_private_collection(desk, ben):
    harness, private = desk.harness, await desk.shelf.collection(HANDBOOK)
    await harness.admin.ok("POST", "/api/memory/facts", text="I am leaving in May.")
    project, path = await project_with(harness.admin)
    talks = [
        await harness.admin.conversation(project_id=project, collections=[private.id])
        for _ in range(2)
    ]
    await harness.ask("How many days of paid leave?", talks[0])
    await harness.admin.ok("PUT", f"{path}/members/{ben.user_id}", role="viewer")
    await harness.ask("How many days of paid leave?", talks[1])

    alone, shared = (str(request.body) for request in desk.provider.chats())
    for personal in ("25 days", "leaving in May", "'remember'"):
        assert personal in alone and personal not in shared
    again = {"project_id": project, "collections": [private.id]}
    assert (await harness.admin.post("/api/conversations", json=again)).status_code == 422


async def test_only_its_owner_lends_a_collection_and_it_leaves_with_them(harness, ben):
    admin, (_, path) = harness.admin, await project_with(harness.admin, ben)
    collection = (await ben.ok("POST", "/api/collections", name="Notes"))["id"]
    lend, own = f"{path}/collections/{collection}", f"/api/collections/{collection}"
    assert (await admin.put(lend)).status_code == 404
    await ben.ok("PATCH", own, readers=["admin"])
    assert (await admin.put(lend)).status_code == 403

    await ben.ok("PUT", lend)
    await ben.ok("PATCH", own, readers=[])
    assert (await admin.ok("GET", own))["right"] == "read"
    await ben.ok("DELETE", lend)
    assert await statuses(admin, own) == {404}

    await ben.ok("PUT", lend)
    await ben.ok("DELETE", f"{path}/members/{ben.user_id}")
    assert await statuses(admin, own) == {404}
    assert (await admin.ok("GET", path))["collections"] == []


async def test_an_owner_hands_over_before_leaving(harness, ben):
    _, path = await project_with(harness.admin, ben)
    assert (await harness.admin.delete(f"{path}/members/admin")).status_code == 409
    handed = await harness.admin.ok("PUT", f"{path}/members/{ben.user_id}", role="owner")
    assert handed["members"] == {ben.user_id: "owner", "admin": "editor"}
    await harness.admin.ok("DELETE", f"{path}/members/admin")
    assert (await ben.ok("GET", path))["members"] == {ben.user_id: "owner"}


async def test_only_the_sender_or_the_owner_approves_a_call(harness, provider, tools, ben):
    cat = await harness.member("Cat")
    project, _ = await project_with(harness.admin, ben, cat)
    talk = await harness.admin.conversation(project_id=project)
    calling(provider, "mail", what="all")
    task = await harness.ask("Send it", talk, ben)
    answer = f"/api/tasks/{task['id']}/approvals/{task['approvals'][0]['call_id']}"

    assert (await cat.post(answer, json={"approve": True})).status_code == 403
    await harness.admin.ok("POST", answer, approve=True)
    await harness.run()
    assert tools.ledger == ["mail all"]
    assert (await items(cat, f"/api/conversations/{talk}/messages"))[0]["author_id"] == ben.user_id
    assert (await cat.events(task["id"]))[-1][2]["status"] == "completed"


async def test_a_deleted_project_leaves_each_conversation_to_its_owner(harness, ben):
    cat = await harness.member()
    project, path = await project_with(harness.admin, ben)
    collection = (await harness.admin.ok("POST", "/api/collections", name="Notes"))["id"]
    await harness.admin.ok("PUT", f"{path}/collections/{collection}")
    await ben.ok("POST", f"{path}/items", title="Plan")
    folder = harness.app.workspace.folders.of_project(project)
    await folder.write("plan.md", b"Plan", ben.user_id)
    talk = f"/api/conversations/{await ben.conversation(project_id=project)}"

    await harness.admin.ok("PUT", f"{path}/members/{cat.user_id}", role="editor")
    left = f"/api/conversations/{await cat.conversation(project_id=project)}"
    await harness.admin.ok("DELETE", f"{path}/members/{cat.user_id}")

    await harness.admin.ok("DELETE", path)
    assert await statuses(ben, path, f"/api/collections/{collection}") == {404}
    assert await statuses(harness.admin, talk) == {404}
    assert (await statuses(cat, left), await statuses(harness.admin, left)) == ({404}, {200})
    assert await items(cat, "/api/conversations") == []
    await tick(harness.app)

    assert (await ben.ok("GET", talk))["project_id"] is None
    assert (await statuses(cat, left), await statuses(harness.admin, left)) == ({404}, {200})
    assert await harness.core.table.all(Record, partition(project), "") == []
    assert await folder.find("plan.md") is None


async def test_instructions_that_the_prompt_would_cut_are_refused(harness):
    long = {"name": "Launch", "instructions": "请" * 2_000}
    reply = await harness.admin.post("/api/projects", json=long)
    assert reply.status_code == 422 and "tokens" in reply.text
