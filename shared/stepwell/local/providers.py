"""The model providers that the user's environment names."""

from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel

from stepwell.errors import Invalid
from stepwell.local.environment import setting


class Provider(BaseModel):
    url: str
    model: str
    key: str | None

    @classmethod
    def for_chat(cls) -> Self | None:
        return cls._named_by("STEPWELL_MODEL_URL", "STEPWELL_MODEL", "STEPWELL_MODEL_KEY")

    @classmethod
    def for_embeddings(cls) -> Self | None:
        return cls._named_by("STEPWELL_EMBED_URL", "STEPWELL_EMBED_MODEL", "STEPWELL_EMBED_KEY")

    @classmethod
    def _named_by(cls, url_name: str, model_name: str, key_name: str) -> Self | None:
        url, model = setting(url_name), setting(model_name)
        if not url and not model:
            return None
        if not url or not model:
            raise Invalid(f"Set both {url_name} and {model_name}, or neither for a local model.")
        if not _is_web_address(url):
            raise Invalid(f"{url_name} must be a base URL, such as https://api.openai.com/v1.")
        return cls(url=url, model=model, key=setting(key_name))

    def __str__(self) -> str:
        return f"{self.model} at {urlsplit(self.url).netloc.rpartition('@')[2]}"


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
