import asyncio
from datetime import timedelta

import httpx2

from stepwell.services.records import now


async def test_a_file_keeps_its_versions_through_a_move_and_can_go_back(desk):
    for text in (b"one", b"two", b"two"):
        await desk.put("a/notes.md", text)
    await desk.post("file-moves", source="a", target="b/c")

    assert await desk.paths() == ["b/", "b/c/", "b/c/notes.md"]
    assert [v["number"] for v in await desk.items("file-versions?path=b/c/notes.md")] == [2, 1]
    assert await desk.get("b/c/notes.md", version=1) == b"one"
    assert (await desk.post("file-reverts", path="b/c/notes.md", version=1))["version"] == 3
    assert await desk.get("b/c/notes.md") == b"one"


async def test_of_two_saves_over_one_version_one_wins_and_the_other_is_told(desk):
    await desk.put("plan.md", b"start")
    headers = {"If-Match": (await desk.person.get(desk.url("plan.md"))).headers["etag"]}
    replies = await asyncio.gather(
        *(desk.person.put(desk.url("plan.md"), content=c, headers=headers) for c in (b"A", b"B"))
    )
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert await desk.get("plan.md") == (b"A" if replies[0].is_success else b"B")
    anew = await desk.person.put(desk.url("plan.md"), content=b"C", headers={"If-None-Match": "*"})
    assert anew.status_code == 409


async def test_an_empty_folder_stays_and_nothing_takes_the_place_of_another_kind(desk):
    await desk.post("folders", path="empty")
    await desk.put("file", b"")
    refused = [
        await desk.person.put(desk.url("empty"), content=b"x"),
        await desk.person.put(desk.url("file/inner"), content=b"x"),
        await desk.person.post(
            f"{desk.base}/file-moves", json={"source": "file", "target": "empty"}
        ),
    ]
    assert [reply.status_code for reply in refused] == [409, 409, 409]
    assert await desk.paths() == ["empty/", "file"]


async def test_a_folder_larger_than_one_transaction_moves_and_is_deleted_whole(desk):
    folder = desk.harness.app.workspace.folders.of_conversation(desk.id)
    for number in range(35):
        await folder.make_folder(f"big/{number:02}", "test")
    await desk.put("big-sibling", b"stays")
    await desk.post("file-moves", source="big", target="moved")
    assert await desk.paths() == ["big-sibling", "moved/", *(f"moved/{n:02}/" for n in range(35))]
    await desk.person.ok("DELETE", desk.url("moved"))
    assert await desk.paths() == ["big-sibling"]


async def test_a_deleted_file_comes_back_until_the_trash_is_emptied(desk):
    kept, lost = await desk.put("d/kept", b"1"), await desk.put("d/lost", b"2")
    await desk.person.ok("DELETE", desk.url("d"))
    await desk.post(f"trash/{kept['id']}/restore")
    assert [item["id"] for item in await desk.items("trash")] == [lost["id"]]

    later, core = now() + timedelta(days=31), desk.harness.core
    for due in await core.table.due(later, lease=False):
        await desk.harness.app.due_handlers[due.kind](due.id, later)
    assert await desk.items("trash") == []
    assert await desk.get("d/kept") == b"1"
    assert len([key async for key in core.blobs.keys("files/")]) == 1


async def test_a_large_file_goes_straight_to_storage_and_back(desk):
    data = bytes(range(256)) * 20_000
    assert (await desk.person.put(desk.url("big.bin"), content=data)).status_code == 413
    upload = await desk.post("file-uploads", path="big.bin", size=len(data))
    async with httpx2.AsyncClient(trust_env=False) as anyone:
        (await anyone.put(upload["url"], content=data)).raise_for_status()
        await desk.post(f"file-uploads/{upload['id']}/complete", path="big.bin")
        link = (await desk.person.get(desk.url("big.bin"))).headers["location"]
        assert (await anyone.get(link)).content == data
    huge = {"path": "huge", "size": 10**9}
    assert (await desk.person.post(f"{desk.base}/file-uploads", json=huge)).status_code == 413


async def test_a_page_is_served_as_an_attachment_and_no_path_leaves_the_folder(desk):
    await desk.put("page.html", b"<script>alert(1)</script>")
    headers = (await desk.person.get(desk.url("page.html"))).headers
    assert headers["content-disposition"].startswith("attachment")
    assert headers["content-security-policy"].startswith("sandbox")
    escape = await desk.person.put(f"{desk.base}/files/%2E%2E%2Fother", content=b"x")
    assert escape.status_code == 422


async def test_outsiders_find_nothing_and_a_projects_readers_only_read(desk):
    reader, outsider = await desk.harness.member(), await desk.harness.member()
    project = f"/api/projects/{(await desk.person.ok('POST', '/api/projects', name='P'))['id']}"
    await desk.person.ok("PUT", f"{project}/members/{reader.user_id}", role="viewer")
    shared = f"{project}/files/shared.txt"
    (await desk.person.put(shared, content=b"ours")).raise_for_status()
    await desk.put("own.txt", b"mine")

    assert (await reader.get(shared)).content == b"ours"
    assert (await reader.put(shared, content=b"x")).status_code == 403
    for url in (shared, desk.url("own.txt"), f"{desk.base}/files", f"{desk.base}/trash"):
        assert (await outsider.get(url)).status_code == 404
    assert (await outsider.put(desk.url("own.txt"), content=b"x")).status_code == 404


async def test_a_deleted_conversation_leaves_no_bytes(desk):
    await desk.put("a.txt", b"secret")
    await desk.person.ok("DELETE", desk.base)
    app = desk.harness.app
    await app.conversations.erase(desk.id, now() + timedelta(days=1))
    assert [key async for key in app.core.blobs.keys("files/")] == []
    assert await app.workspace.folders.of_conversation(desk.id).entries() == []
