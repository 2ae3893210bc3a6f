"""What admins decide about retrieval, for the whole instance."""

from pydantic import ConfigDict, Field, HttpUrl, field_validator

from stepwell.services.records import Key, Record, Value
from stepwell.services.table import Table
from stepwell.services.writes import Put

_KEY = Key("settings", "retrieval")


class RetrievalSettings(Value):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=False)

    searxng_url: HttpUrl | None = None
    """A SearXNG server. With one, deep mode may send a question there if documents fall short."""
    review_approval_cost: float = Field(default=1.0, ge=0)
    """A review that is estimated to cost more, in the instance's currency, needs approval."""
    review_approval_tokens: int = Field(default=500_000, ge=0)
    """The same, for a model that has no price."""

    @field_validator("searxng_url")
    @classmethod
    def _is_a_base_url(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.username or url.password or url.query or url.fragment):
            raise ValueError("give the server's address alone, with no password or query")
        return url


class _Stored(Record):
    settings: RetrievalSettings

    @property
    def key(self) -> Key:
        return _KEY


async def load_settings(table: Table) -> RetrievalSettings:
    stored = await table.get(_Stored, _KEY)
    return stored.settings if stored else RetrievalSettings()


async def save_settings(table: Table, settings: RetrievalSettings) -> None:
    await table.write(Put(_Stored(settings=settings), overwrite=True))
