import pytest
from pydantic import BaseModel

from stepwell.models.errors import BadOutput, NotConfigured, Rejected
from stepwell.wiring.core import Core
from tests.support.models import PICTURE, question, reply, serve
from tests.support.provider import Fail, Say, rounds


class Verdict(BaseModel):
    score: int


@pytest.fixture
def local(cloud, provider):
    """The instance as `stepwell up` starts it when no provider is set."""
    host = {"model_host_url": provider.url, "local_model": "tiny"}
    cloud.settings = cloud.settings.model_copy(update=host | {"model_url": None, "embed_url": None})
    return cloud.models_for("ana")


def models_asked(provider):
    return [request.body["model"] for request in provider.requests]


async def test_roles_follow_chat_until_they_have_their_own(cloud, provider):
    await serve(cloud, "chat", main={"url": provider.url})
    await serve(cloud, "judge", strict={"url": provider.url})

    for role in ("chat", "summary", "vision", "judge"):
        await cloud.models_for("ana").complete(role, question())

    assert models_asked(provider) == ["main", "main", "main", "strict"]


async def test_another_worker_sees_a_change_and_its_key_at_once(cloud, provider):
    worker = Core(cloud.settings)
    await reply(worker.models_for("ana"))

    await serve(cloud, key="first-key", main={"url": provider.url})
    await reply(worker.models_for("ana"))
    await serve(cloud, key="second-key", main={"url": provider.url})
    await reply(worker.models_for("ana"))
    await worker.close()

    keys = [request.headers.get("authorization") for request in provider.requests]
    assert keys == [None, "Bearer first-key", "Bearer second-key"]


async def test_with_no_model_the_error_says_who_can_add_one(cloud):
    cloud.settings = cloud.settings.model_copy(update={"model_url": None})

    with pytest.raises(NotConfigured, match="An admin can add one"):
        await reply(cloud.models_for("ana"))


async def test_the_local_model_is_small_and_its_embedder_follows_the_language(local):
    profile = await local.profile("chat")

    assert (profile.name, profile.small, profile.window) == ("tiny", True, 8192)
    assert (await local.default_embedder(english=True)).model == "english"
    assert (await local.default_embedder(english=False)).model == "multilingual"


async def test_scans_are_read_on_this_machine_even_when_chat_has_a_provider(cloud, provider):
    cloud.settings = cloud.settings.model_copy(update={"model_host_url": provider.url})
    provider.script("INVOICE 7")

    assert await cloud.models_for("ana").read_image(PICTURE) == "INVOICE 7"
    await serve(cloud, "vision", eyes={"url": provider.url})
    await cloud.models_for("ana").read_image(PICTURE)

    assert models_asked(provider) == ["ocr", "eyes"]


async def test_a_model_that_takes_no_images_is_given_their_text(local, provider):
    provider.script("INVOICE 7", role="vision")

    for _ in range(2):
        await reply(local, question("What number?", images=[PICTURE]))

    assert models_asked(provider) == ["ocr", "tiny", "tiny"]
    assert "INVOICE 7" in provider.requests[-1].messages[0]["content"]


@pytest.mark.parametrize(
    "text", ['{"score": 4}', 'Sure!\n```json\n{"score": 4}\n```\nAnything {else}?']
)
async def test_structured_output_is_read_through_wrapping(models, provider, text):
    provider.script(text)

    assert await models.structured("judge", question(), Verdict) == Verdict(score=4)
    assert len(provider.requests) == 1


async def test_structured_output_gets_one_repair_that_names_the_fault(models, provider):
    provider.script(lambda r: '{"score": 2}' if "score: " in r.question else '{"score": "high"}')

    assert await models.structured("judge", question(), Verdict) == Verdict(score=2)


async def test_structured_output_fails_after_the_repair(models, provider):
    provider.script(rounds("No."))

    with pytest.raises(BadOutput):
        await models.structured("judge", question(), Verdict)
    assert len(provider.requests) == 2


async def test_a_refused_json_mode_is_given_up_and_remembered(models, provider):
    refusal = Fail(400, "This response_format type is unavailable now")
    provider.script(lambda r: refusal if "response_format" in r.body else '{"score": 1}')

    for _ in range(2):
        assert await models.structured("judge", question(), Verdict) == Verdict(score=1)

    modes = [request.body.get("response_format", {}).get("type") for request in provider.requests]
    assert modes == ["json_schema", "json_object", None, None]
    assert '"score"' in provider.requests[-1].system


async def test_a_provider_that_refuses_images_is_given_their_text(cloud, provider):
    cloud.settings = cloud.settings.model_copy(update={"model_host_url": provider.url})
    refusal = Fail(400, "unknown variant `image_url`, expected `text`")
    provider.script(lambda request: refusal if "image_url" in str(request.body) else None)
    provider.script("INVOICE 7", role="vision")

    message = await reply(cloud.models_for("ana"), question(images=[PICTURE]))

    assert "INVOICE 7" in message.content


async def test_half_a_page_is_not_passed_off_as_the_whole(models, provider):
    provider.script(Say("The first half", finish="length"))

    with pytest.raises(Rejected, match="output limit"):
        await models.read_image(PICTURE)


async def test_a_short_limit_that_went_on_thinking_is_lifted(models, provider):
    spent = Say(reasoning="Hm hm", finish="length")
    provider.script(lambda request: spent if "max_tokens" in request.body else "A title")

    assert await models.complete("summary", question(max_tokens=20)) == "A title"
