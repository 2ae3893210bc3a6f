from tests.support.provider import Call, Say, rounds
from tests.support.skills import add_expert, add_skill, loading, upload


async def test_an_expert_has_only_its_own_tools_and_skills(harness, provider, tools):
    admin = harness.admin
    await add_expert(admin, "bare", tools=[])
    await add_expert(admin, "skilled", tools=["look"], skills=["five-whys"])
    for name in ("bare", "skilled"):
        await harness.ask("Hello", await admin.conversation(expert=name))
    bare, skilled = provider.chats()
    assert (bare.tools, sorted(skilled.tools)) == ([], ["load_skill", "look"])
    assert "five-whys" not in bare.system
    assert ("five-whys" in skilled.system, "write-sop" in skilled.system) == (True, False)


async def test_an_expert_sets_permissions_and_the_round_limit(harness, provider, tools):
    await add_expert(harness.admin, "careful", permissions={"look": "ask"})
    await add_expert(harness.admin, "brief", max_rounds=2)
    provider.script(lambda r: Say(calls=[Call("look", {"what": str(r.round)})]), role="chat")
    careful = await harness.ask("Dig", await harness.admin.conversation(expert="careful"))
    brief = await harness.ask("Dig", await harness.admin.conversation(expert="brief"))
    assert (careful["status"], brief["rounds"]) == ("waiting", 2)


async def test_an_expert_waives_approval_for_its_owner_alone(harness, provider, tools):
    admin, member = harness.admin, await harness.member()
    await admin.ok("PATCH", await add_expert(admin, permissions={"mail": "allow"}), everyone=True)
    provider.script(rounds(Say(calls=[Call("mail", {"what": "x"})]), "Done."), role="chat")
    for person, status in ((admin, "completed"), (member, "waiting")):
        task = await harness.ask("Mail it", await person.conversation(expert="clerk"), person)
        assert task["status"] == status


async def test_starter_files_are_copied_and_never_replace_the_users(harness):
    admin, folders = harness.admin, harness.app.workspace.folders
    expert = await add_expert(admin)
    for path in ("data/销售 1.csv", "notes.md"):
        await upload(admin, f"{expert}/draft/files/{path}", "starter", "PUT")
    await admin.ok("POST", f"{expert}/revisions")
    new, old = await admin.conversation(expert="clerk"), await admin.conversation()
    await folders.of_conversation(old).write("notes.md", b"mine", "admin")
    await admin.ok("PATCH", f"/api/conversations/{old}", expert="clerk")
    assert await folders.of_conversation(new).read("notes.md") == b"starter"
    assert await folders.of_conversation(old).read("notes.md") == b"mine"
    assert await folders.of_conversation(old).read("data/销售 1.csv") == b"starter"


async def test_an_expert_is_hidden_from_others_and_read_only_once_shared(harness):
    owner, admin = await harness.member(), harness.admin
    expert = await add_expert(owner)
    await owner.ok("PUT", f"{expert}/draft", name="clerk", instructions="Unpublished")

    async def statuses():
        reads = [await admin.get(p) for p in (expert, f"{expert}/export", "/api/experts/clerk")]
        for name in ("clerk", expert.rpartition("/")[2]):
            reads.append(await admin.post("/api/conversations", json={"expert": name}))
            reads.append(await admin.get("/api/skills", params={"expert": name}))
        owners = [
            await admin.put(f"{expert}/draft", json={"name": "x", "instructions": "x"}),
            await admin.patch(expert, json={"everyone": True}),
            await upload(admin, f"{expert}/draft/files/a", "x", "PUT"),
            await admin.get(f"{expert}/revisions"),
            *[await admin.post(f"{expert}/revisions{p}") for p in ("", "/1/restore")],
            *[await admin.delete(expert + p) for p in ("/draft/files/a", "/draft", "")],
        ]
        assert not any("Unpublished" in response.text for response in reads)
        listed = len((await admin.ok("GET", "/api/experts"))["items"])
        return listed, *({response.status_code for response in group} for group in (reads, owners))

    assert await statuses() == (1, {404}, {404})
    await owner.ok("PATCH", expert, readers=["admin"])
    assert await statuses() == (2, {200, 201}, {403})


async def test_a_shared_expert_brings_its_private_skills_until_the_share_ends(harness, provider):
    owner, admin = await harness.member(), harness.admin
    await add_skill(owner)
    expert = await add_expert(owner, skills=["refunds"])
    await owner.ok("PATCH", expert, everyone=True)
    conversation = await admin.conversation(expert="clerk")
    provider.script(loading("refunds"), role="chat")
    await harness.ask("Refund?", conversation)
    assert "within 30 days" in provider.chats()[-1].results[0]
    queued = await admin.say("Again", conversation)
    await owner.ok("PATCH", expert, everyone=False)
    await harness.run()
    assert "isn't shared with you" in (await admin.task(queued))["error"]
    path = f"/api/conversations/{conversation}"
    assert (await admin.post(f"{path}/messages", json={"content": "More"})).status_code == 404
    await admin.ok("PATCH", path, expert="default")
    assert (await harness.ask("More", conversation))["status"] == "completed"


async def test_a_name_means_my_own_expert_and_is_never_guessed(harness):
    for owner in (await harness.member("A"), await harness.member("B")):
        await owner.ok("PATCH", await add_expert(owner), everyone=True)
    unclear = await harness.admin.post("/api/conversations", json={"expert": "clerk"})
    assert (unclear.status_code, "Several" in unclear.text) == (422, True)
    mine = await add_expert(harness.admin)
    assert mine.endswith((await harness.admin.ok("GET", "/api/experts/clerk"))["id"])


async def test_sharing_an_expert_shares_none_of_its_collections(desk, harness, provider):
    admin, member = harness.admin, await harness.member()
    collection = await desk.shelf.collection({"pay.md": "The bonus pool is 7,400 crowns."})
    expert = await add_expert(admin, collections=[collection.id])
    shared = await admin.ok("PATCH", expert, readers=[member.user_id])
    together = await admin.conversation(expert="clerk")
    await admin.ok("PATCH", f"/api/conversations/{together}", members=[member.user_id])
    search = Say(calls=[Call("search_knowledge", {"query": "bonus pool"})])
    provider.script(rounds(search, "Done."), role="chat")

    async def finds(person, conversation=None):
        conversation = conversation or await person.conversation(expert="clerk")
        await harness.ask("How large is the bonus pool?", conversation, person)
        return "7,400" in str(provider.chats()[-1].body)

    assert await finds(admin)
    assert not await finds(member)
    assert not await finds(admin, together)
    assert shared["unshared_sources"] == [collection.id]
    assert collection.id not in (await member.get(expert)).text
    assert (await member.ok("GET", expert))["definition"]["closed_sources"] == 1
    await admin.ok("PATCH", f"/api/collections/{collection.id}", readers=[member.user_id])
    assert await finds(member)
