"""Joins reads by key into one request: building a request costs more than the table's answer."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from stepwell.services.items import Item
from stepwell.services.records import Key


class Batcher:
    """Keys that are asked for side by side, as in one `gather`, are fetched together.

    Nothing is kept or waited for. A request is sent after all its keys were asked for, so each
    caller still sees every write that had finished before.
    """

    def __init__(self, fetch: Callable[[list[Key]], Awaitable[dict[Key, Item]]]) -> None:
        self._fetch = fetch
        self._wanted: list[Key] = []
        self._next: asyncio.Task[dict[Key, Item]] | None = None

    async def items(self, keys: Iterable[Key]) -> list[Item]:
        """Those that exist, once each, in the order of `keys`."""
        if not (own := dict.fromkeys(keys)):
            return []
        self._wanted += own
        self._next = self._next or asyncio.create_task(self._send())
        found = await asyncio.shield(self._next)  # A caller that gives up mustn't fail the others.
        return [found[key] for key in own if key in found]

    async def _send(self) -> dict[Key, Item]:
        wanted, self._wanted, self._next = self._wanted, [], None
        return await self._fetch(list(dict.fromkeys(wanted)))
