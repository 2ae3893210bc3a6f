"""How many of a collection's documents are in each state.

The three counts share one counter, as the digits of one number, so that any transaction changes
them with one write that never conflicts, and one read sees them at the same moment.
"""

from typing import get_args

from stepwell.knowledge.library.records import Status, contents_of
from stepwell.services.records import Key, Value
from stepwell.services.table import Table
from stepwell.services.writes import Add

BASE = 10**8
_UNITS = {status: BASE**place for place, status in enumerate(get_args(Status))}


class Counts(Value):
    indexing: int
    ready: int
    failed: int


class Recount:
    """Gathers the changes of status that one transaction makes."""

    def __init__(self, collection_id: str) -> None:
        self._collection_id = collection_id
        self._amount = 0

    def move(self, before: Status | None, after: Status | None) -> None:
        self._amount += _UNITS.get(after, 0) - _UNITS.get(before, 0)

    @property
    def writes(self) -> list[Add]:
        return [Add(_key(self._collection_id), self._amount)] if self._amount else []


async def counts_of(table: Table, collection_id: str) -> Counts:
    tally = await table.tally(_key(collection_id))
    return Counts(**{status: tally // unit % BASE for status, unit in _UNITS.items()})


def _key(collection_id: str) -> Key:
    return Key(contents_of(collection_id), "counts")
