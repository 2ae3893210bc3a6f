"""A token that opens the metrics and nothing else, so that no scraper holds an admin's key."""

import secrets
from datetime import datetime

from pydantic import Field

from stepwell.services.records import Key, Record, derived_id, now
from stepwell.services.table import Table
from stepwell.services.writes import Delete, Put

KEY = Key("settings", "scrape-token")


class ScrapeToken(Record):
    digest: str
    created_at: datetime = Field(default_factory=now)

    @property
    def key(self) -> Key:
        return KEY


class Scraping:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def current(self) -> ScrapeToken | None:
        return await self._table.get(ScrapeToken, KEY)

    async def renew(self) -> str:
        """Returns the new token, which can never be shown again. The old one stops working."""
        token = f"swm_{secrets.token_urlsafe(32)}"
        await self._table.write(Put(ScrapeToken(digest=derived_id(token)), overwrite=True))
        return token

    async def revoke(self) -> None:
        await self._table.write(Delete(KEY))

    async def admits(self, token: str) -> bool:
        stored = await self.current()
        return stored is not None and secrets.compare_digest(stored.digest, derived_id(token))
