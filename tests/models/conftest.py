import pytest

from stepwell.models import retries
from stepwell.models.adapters.exchange import Ask
from stepwell.models.adapters.link import Links
from stepwell.models.chat import answer
from stepwell.models.config import ModelConfig, Routing
from stepwell.models.endpoints import Endpoint
from stepwell.models.messages import AssistantMessage
from stepwell.models.metering import Till
from stepwell.settings import Settings
from tests.support.models import KEY, question


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.001)


@pytest.fixture
def settings(settings, provider):
    urls = {"model_url": provider.url, "embed_url": provider.url}
    return settings.model_copy(update=urls | {"model": "scripted", "embed_model": "bag"})


@pytest.fixture
def usages():
    return []


@pytest.fixture
def models(cloud, usages):
    return cloud.models_for("ana", usages.append)


class Wire:
    """Calls the scripted provider through the adapters and retries, with no table behind them."""

    def __init__(self, url):
        self.url, self.key, self.usages = url, KEY, []
        self.links = Links(self)
        self.till = Till(Routing(ModelConfig(), Settings()), self, None)

    async def get(self, key_name):
        return self.key

    async def record(self, usage):
        self.usages.append(usage)

    def endpoint(self, **fields):
        return Endpoint(**{"name": "main", "url": self.url, "model": "m", "key_name": "k"} | fields)

    async def items(self, request=None, schema=None, **fields):
        ask = Ask("chat", request or question(), schema)
        return [i async for i in answer(self.links, self.till, [self.endpoint(**fields)], ask)]

    async def reply(self, request=None, **fields):
        """The message as a later worker would load it from a checkpoint."""
        message = (await self.items(request, **fields))[-1].message
        return AssistantMessage.model_validate_json(message.model_dump_json())


@pytest.fixture
async def wire(provider):
    wire = Wire(provider.url)
    yield wire
    await wire.links.close()
