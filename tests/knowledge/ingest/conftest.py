import pytest


@pytest.fixture
def settings(settings, provider):
    return settings.model_copy(update={"model_host_url": provider.url})
