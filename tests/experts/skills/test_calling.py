from stepwell.models.tokens import estimate_tokens
from stepwell.services.table import Table
from tests.support.skills import add_expert, add_skill, loading, skill_md

BODY = "Refund within 30 days."


async def test_only_the_description_is_in_the_prompt_until_the_skill_is_loaded(harness, provider):
    await harness.ask("A turn before the skill exists")
    await add_skill(harness.admin)
    provider.script(loading("refunds"), role="chat")
    await harness.ask("May I have my money back?")
    first, second = provider.chats()[-2:]
    assert "- refunds: Decide a refund." in first.system
    assert BODY not in str(first.body)
    assert BODY in second.results[0]


async def test_a_hundred_skills_all_fit_the_prompt(harness, provider):
    files = {f"s{n}/SKILL.md": skill_md(f"task-{n}", "Long words. " * 80) for n in range(100)}
    await add_skill(harness.admin, files)
    await harness.ask("Hello")
    system = provider.chats()[-1].system
    assert all(f"- task-{n}: Long words." in system for n in range(100))
    assert estimate_tokens(system) < 4_500


async def test_a_slash_loads_a_skill_even_for_an_expert_with_no_tools(harness, provider):
    await add_skill(harness.admin)
    await add_expert(harness.admin, tools=[])
    await harness.ask("/refunds Order 7", await harness.admin.conversation(expert="clerk"))
    request = provider.chats()[-1]
    assert (request.tools, BODY in request.question) == ([], True)
    assert request.question.endswith("Order 7")


async def test_a_wrong_name_gets_the_nearest_skills(harness, provider):
    provider.script(loading("postmortem"), role="chat")
    await harness.ask("Write one")
    assert "nearest are:\n- incident-review:" in provider.chats()[-1].results[0]


async def test_a_loaded_skills_files_can_be_read_and_reach_that_sandbox_alone(harness, provider):
    files = {"r/SKILL.md": skill_md(), "r/scripts/sum.py": "print(2)"}
    await add_skill(harness.admin, files)
    used, unused = await harness.admin.conversation(), await harness.admin.conversation()
    provider.script(loading("refunds", file="scripts/sum.py"), role="chat")
    await harness.ask("/refunds", used)
    assert "scripts/sum.py" in provider.chats()[-1].question
    assert provider.chats()[-1].results[0].startswith("print(2)")
    [supply] = harness.app.workspace.supplies
    [bundle] = await supply(await harness.app.conversations.load(used), None)
    assert (bundle.name, (await bundle.load())["scripts/sum.py"]) == ("refunds", b"print(2)")
    assert await supply(await harness.app.conversations.load(unused), None) == []


async def test_anothers_skill_enters_my_prompt_only_while_on_and_shared(harness, provider):
    owner = await harness.member()
    skill = await add_skill(owner)

    async def listed():
        await harness.ask("Hello")
        return "- refunds" in provider.chats()[-1].system

    await owner.ok("PATCH", skill, everyone=True)
    assert not await listed()
    await harness.admin.ok("PUT", f"{skill}/switch", on=True)
    assert await listed()
    await owner.ok("PATCH", skill, everyone=False)
    assert not await listed()


async def test_with_every_skill_off_there_is_no_tool_to_load_one(harness, provider):
    for skill in (await harness.admin.ok("GET", "/api/skills"))["items"]:
        await harness.admin.ok("PUT", f"/api/skills/{skill['id']}/switch", on=False)
    await harness.ask("Hello")
    assert "load_skill" not in str(provider.chats()[-1].body)


async def test_when_an_admin_denies_loading_only_a_slash_brings_a_skill(harness, provider):
    await add_skill(harness.admin)
    await harness.admin.ok("PUT", "/api/tools/load_skill", permission="deny")
    await harness.ask("/refunds")
    request = provider.chats()[-1]
    assert "Decide a refund" not in request.system and "load_skill" not in request.tools
    assert BODY in request.question


async def test_a_shared_conversation_draws_on_no_private_skill(harness, provider):
    admin, member = harness.admin, await harness.member()
    await add_skill(admin)
    conversation = await admin.conversation()
    await admin.ok("PATCH", f"/api/conversations/{conversation}", members=[member.user_id])
    provider.script(loading("refunds"), role="chat")
    await harness.ask("/refunds", conversation)
    sent = str(provider.chats()[-1].body)
    assert BODY not in sent
    assert "Decide a refund" not in sent


async def test_a_turn_reads_one_counter_for_skills_however_many_rounds(
    harness, provider, monkeypatch
):
    await add_skill(harness.admin)
    await harness.ask("This warms the worker")
    call, reads = Table._call, []

    async def counted(table, operation, **request):
        reads.extend(operation for word in ("skills#", "expert") if word in str(request))
        return await call(table, operation, **request)

    monkeypatch.setattr(Table, "_call", counted)
    provider.script(loading("refunds"), role="chat")
    assert (await harness.ask("Hello"))["rounds"] == 2
    assert len(reads) == 1
