"""An endpoint is one model at one address."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from stepwell.services.records import Value

Api = Literal["completions", "responses", "anthropic", "bedrock"]
Kind = Literal["chat", "embed", "rerank"]
Source = Literal["admin", "settings", "local"]

_ROUTES = ("/chat/completions", "/responses", "/messages", "/embeddings", "/rerank")


class EndpointSpec(Value):
    """What an admin says of an endpoint."""

    kind: Kind = "chat"
    api: Api = "completions"
    """`completions` is any OpenAI-compatible server, for embeddings and rerank too."""
    url: str = Field(max_length=500)
    model: str = Field(min_length=1, max_length=300)
    window: int = Field(default=128_000, ge=1024, le=100_000_000)
    max_output: int | None = Field(default=None, ge=16)
    reasoning: Literal["low", "medium", "high"] | None = None
    """How hard the model should think. Absent leaves it to the provider."""
    images: bool = True
    """A model that takes none is given what the vision role reads in them."""
    small: bool = False
    first_token_seconds: float = Field(default=120, gt=0, le=800)
    stall_seconds: float = Field(default=30, gt=0, le=800)

    @field_validator("model", mode="before")
    @classmethod
    def _trim(cls, model: object) -> object:
        return model.strip() if isinstance(model, str) else model

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.kind != "chat" and self.api not in ("completions", "bedrock"):
            raise ValueError(f"The {self.api} API serves only chat. Choose completions or bedrock.")
        if self.max_output and self.max_output >= self.window:
            raise ValueError("The output limit must be smaller than the window.")
        return self

    @property
    def origin(self) -> str:
        """The scheme, host and port: whom a key is sent to, and all that a message shows."""
        parts = urlsplit(self.url.strip())
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()

    @property
    def output_limit(self) -> int:
        """What we allow for an answer where we must name a figure."""
        return self.max_output or min(8192, self.window // 4)

    def address(self, route: str) -> str:
        """People paste a whole route as often as a base URL, so both work."""
        parts = urlsplit(self.url.strip())
        path = parts.path.rstrip("/")
        base = next((path.removesuffix(known) for known in _ROUTES if path.endswith(known)), path)
        if self.api == "anthropic" and not base.endswith("/v1"):
            base += "/v1"
        return parts._replace(path=base + route, fragment="").geturl()


class Endpoint(EndpointSpec):
    name: str
    source: Source = "admin"
    """Only an admin's can be edited. The others come from how the instance was started."""
    key_name: str | None = None
    """Its key's name in the keyring."""

    @property
    def label(self) -> str:
        return f'The model endpoint "{self.name}"'
