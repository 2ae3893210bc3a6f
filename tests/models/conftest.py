import pytest

from stepwell.models import retries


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
async def models(cloud, usages):
    yield cloud.models_for("ana", usages.append)
    await cloud.gateway.close()
