from stepwell.errors import Unavailable


async def test_a_plain_turn_goes_on_without_a_broken_feature(harness):
    async def fail(*_):
        raise Unavailable("The feature's own service is down.")

    async def crash(*_):
        raise KeyError

    harness.registry.tool_sources.append(crash)
    harness.registry.sections.append(("memory", crash))
    harness.registry.preparers["broken"] = fail
    harness.registry.reviewers.append(crash)
    task = await harness.ask("Hello")
    assert (task["status"], task["answer"]) == ("completed", "You said: Hello")


async def test_a_turn_with_a_collection_is_not_answered_without_its_preparation(harness, provider):
    async def fail(turn):
        raise Unavailable("The index is down.")

    harness.registry.preparers = {"search": fail}
    collection = await harness.admin.ok("POST", "/api/collections", name="docs")
    conversation = await harness.admin.conversation(collections=[collection["id"]])
    task = await harness.ask("Hello", conversation)
    assert (task["status"], task["error"], provider.chats()) == ("failed", "The index is down.", [])
