from tests.support.skills import add_skill, skill_md, upload

SCRIPTED = {"r/SKILL.md": skill_md(), "r/scripts/sum.py": "print(2)"}


async def names(person, origin):
    items = (await person.ok("GET", "/api/skills"))["items"]
    return [skill["name"] for skill in items if skill["origin"] == origin]


async def test_one_invalid_skill_adds_none(harness):
    files = {"a/SKILL.md": skill_md("a"), "b/SKILL.md": skill_md("B")}
    refused = await upload(harness.admin, "/api/skills", files)
    assert refused.status_code == 422
    assert refused.json()["detail"].startswith("b/SKILL.md: name:")
    assert await names(harness.admin, "own") == []


async def test_a_skill_is_replaced_only_when_that_is_asked_for(harness):
    admin, other = harness.admin, skill_md(instructions="Never refund.")
    skill = await add_skill(admin)
    assert await add_skill(admin) == skill
    assert (await upload(admin, "/api/skills", other)).status_code == 409
    assert (await admin.ok("GET", skill))["instructions"] == "Refund within 30 days."
    await add_skill(admin, other, replace=True)
    assert (await admin.ok("GET", skill))["instructions"] == "Never refund."
    await admin.ok("DELETE", skill)
    assert [key async for key in harness.core.blobs.keys("skills/")] == []


async def test_an_edited_skill_is_exported_with_its_files(harness):
    admin, member = harness.admin, await harness.member()
    skill = await add_skill(admin, SCRIPTED)
    await admin.ok("PUT", skill, description="When: asked", instructions="Be kind.")
    await upload(admin, f"{skill}/files/references/条款.md", "Terms", "PUT")
    await admin.ok("DELETE", f"{skill}/files/scripts/sum.py")
    copy = await add_skill(member, (await admin.get(f"{skill}/export")).content)
    assert (await member.ok("GET", copy))["description"] == "When: asked"
    assert (await member.ok("GET", copy))["files"] == [{"path": "references/条款.md", "size": 5}]
    assert (await member.get(f"{copy}/files/references/条款.md")).text == "Terms"


async def test_a_skill_is_hidden_from_others_and_read_only_once_shared(harness):
    owner, admin = await harness.member(), harness.admin
    skill = await add_skill(owner, SCRIPTED)
    script = f"{skill}/files/scripts/sum.py"

    async def statuses():
        reads = [await admin.get(path) for path in (skill, f"{skill}/export", script)]
        reads.append(await admin.put(f"{skill}/switch", json={"on": True}))
        reads.append(await admin.post(f"{skill}/copies", json={"name": "mine"}))
        writes = [
            await admin.put(skill, json={"description": "x", "instructions": "x"}),
            await admin.patch(skill, json={"everyone": True}),
            await upload(admin, script, "x", "PUT"),
            await admin.delete(script),
            await admin.delete(skill),
        ]
        return [{response.status_code for response in group} for group in (reads, writes)]

    assert (await statuses(), await names(admin, "shared")) == ([{404}, {404}], [])
    await owner.ok("PATCH", skill, readers=["admin"])
    assert await statuses() == [{200, 201, 204}, {403}]
    assert await names(admin, "shared") == ["refunds"]
    await owner.ok("PATCH", skill, readers=[])
    assert (await statuses(), await names(admin, "shared")) == ([{404}, {404}], [])


async def test_a_built_in_skill_can_be_copied_but_not_changed(harness):
    admin, builtin = harness.admin, "/api/skills/builtin.profile-table"
    assert (await admin.delete(builtin)).status_code == 403
    copy = await admin.ok("POST", f"{builtin}/copies", name="profile-table")
    assert (copy["origin"], copy["files"]) == ("own", (await admin.ok("GET", builtin))["files"])
    callable_ = (await admin.ok("GET", "/api/skills?expert=default"))["items"]
    assert [each["id"] for each in callable_ if each["name"] == "profile-table"] == [copy["id"]]


async def test_the_list_is_paged(harness, monkeypatch):
    whole = (await harness.admin.ok("GET", "/api/skills"))["items"]
    monkeypatch.setattr("stepwell.api.skills.PAGE", 6)
    first = await harness.admin.ok("GET", "/api/skills")
    second = (await harness.admin.get("/api/skills", params={"cursor": first["next"]})).json()
    assert (first["items"] + second["items"], second["next"]) == (whole, None)
