import pytest

from stepwell.errors import Invalid
from stepwell.local.providers import Provider


@pytest.mark.parametrize(
    ("url", "model", "advice"),
    [
        ("http://localhost:11434/v1", "", "Set both"),
        ("", "qwen3", "Set both"),
        ("localhost:11434", "qwen3", "must be a base URL"),
        ("http://localhost:port/v1", "qwen3", "must be a base URL"),
    ],
)
def test_a_half_set_provider_is_refused(monkeypatch, url, model, advice):
    monkeypatch.setenv("STEPWELL_MODEL_URL", url)
    monkeypatch.setenv("STEPWELL_MODEL", model)
    with pytest.raises(Invalid, match=advice):
        Provider.for_chat()


def test_a_provider_is_shown_without_its_secrets():
    provider = Provider(url="https://me:password@example.com/v1?key=1", model="m", key="key")
    assert str(provider) == "m at example.com"
