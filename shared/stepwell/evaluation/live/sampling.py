"""Which live tasks the judge reviews, and how much it may spend on them."""

from pydantic import ConfigDict, Field

from stepwell.services.records import Key, Record, Value, derived_id, now
from stepwell.services.table import Table
from stepwell.services.writes import Put

PAYER = "reviews"
"""Reviews count toward the instance's budget, and not toward that of whoever asked."""


class ReviewSettings(Value):
    model_config = ConfigDict(extra="forbid", defer_build=False)

    sample: float = Field(default=0.1, ge=0, le=1)
    """The share of completed tasks. With any sample at all, rated tasks are reviewed too."""
    daily_tokens: int = Field(default=200_000, ge=0, le=10**12)
    with_small_model: bool = False
    """The small local model takes minutes for a review, and answers would wait behind it."""

    def picks(self, task_id: str) -> bool:
        """By a hash, so that a task scored twice gets the same answer."""
        return int(derived_id("sample", task_id), 16) < self.sample * 16**32


class _Stored(Record):
    settings: ReviewSettings = ReviewSettings()

    @property
    def key(self) -> Key:
        return Key("settings", "review")


async def load_settings(table: Table) -> ReviewSettings:
    return (await table.get(_Stored, _Stored().key) or _Stored()).settings


async def save_settings(table: Table, settings: ReviewSettings) -> None:
    await table.write(Put(_Stored(settings=settings), overwrite=True))


def spent_today() -> Key:
    """Counts the tokens of reviews, by the day in UTC."""
    return Key("reviews", f"tokens#{now():%Y-%m-%d}")
