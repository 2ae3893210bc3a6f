from datetime import timedelta

from stepwell.services.records import now
from tests.support.office import items, project_with, schedule_of


async def test_a_conversation_can_still_be_tracked_after_its_tracker_has_left(harness):
    admin, ben = harness.admin, await harness.member()
    project, path = await project_with(admin, ben)
    tracking = {"owner_id": ben.user_id, "status": "open", "severity": "high", "tags": ["pump"]}
    talk = f"/api/conversations/{await admin.conversation(project_id=project, tracking=tracking)}"
    await admin.ok("DELETE", f"{path}/members/{ben.user_id}")

    await admin.ok("PATCH", talk, tracking=tracking | {"status": "resolved"})
    (found,) = await items(admin, f"/api/conversations?project_id={project}&q=PUMP")
    assert found["tracking"]["status"] == "resolved"
    refused = await admin.post("/api/conversations", json={"tracking": tracking})
    assert refused.status_code == 404


async def test_a_deleted_conversation_leaves_its_text_nowhere(harness, provider, emulator):
    admin, core = harness.admin, harness.core
    provider.script("The quokka sleeps.", role="chat")
    path, _ = await schedule_of(admin, cron=None, at="2099-01-01T09:00")
    talk = (await admin.ok("POST", f"{path}/runs"))["conversation_id"]
    await harness.run()
    await harness.ask("quokka " * 6_000, talk)
    await admin.put(f"/api/conversations/{talk}/files/quokka.txt", content=b"quokka")

    async def stored():
        rows = emulator.client("dynamodb").scan(TableName=core.settings.table)["Items"]
        return str(rows), str([await core.blobs.get(key) async for key in core.blobs.keys("")])

    assert all("quokka" in place for place in await stored())
    await admin.ok("DELETE", f"/api/conversations/{talk}")
    await harness.app.conversations.erase(talk, now() + timedelta(minutes=1))
    assert not any("quokka" in place for place in await stored())
