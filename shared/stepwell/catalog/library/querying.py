"""A user's own query of a catalog, a page at a time."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from stepwell.accounts.users import User
from stepwell.catalog.library.library import Library
from stepwell.catalog.library.records import Catalog
from stepwell.catalog.tables.columns import Column
from stepwell.catalog.tables.items import Item
from stepwell.errors import Conflict, Invalid
from stepwell.tasks.cards import Constraint

MAX_PAGE = 1000
PAGE_CHARACTERS = 1_200_000
"""So that a page of long cells still fits a Lambda's reply."""


@dataclass(frozen=True)
class Asked:
    where: Sequence[Constraint]
    text: str
    order_by: str | None
    limit: int
    cursor: str | None


@dataclass(frozen=True)
class Found:
    catalog: Catalog
    columns: Sequence[Column]
    items: Sequence[Item]
    next: str | None
    total: int


async def run_query(library: Library, user: User, catalog_id: str, asked: Asked) -> Found:
    from stepwell.catalog.tables.selection import Selection

    catalog = await library.catalogs.get(user, catalog_id)
    if catalog.snapshot is None:
        raise Conflict(f"The catalog has no rows yet: its status is {catalog.status}.")
    rows, start = await library.store.rows(catalog), _start(catalog, asked.cursor)
    columns = catalog.columns_for(user, rows.columns)
    selection = Selection(rows, columns, asked.where, asked.text, asked.order_by)
    items = _fitting(await asyncio.to_thread(selection.items, start, min(asked.limit, MAX_PAGE)))
    end, total = start + len(items), len(selection.places)
    more = f"{catalog.version}-{end}" if items and end < total else None
    return Found(catalog, columns, items, more, total)


def _start(catalog: Catalog, cursor: str | None) -> int:
    if not cursor:
        return 0
    if (found := re.fullmatch(r"([0-9]{1,12})-([0-9]{1,12})", cursor)) is None:
        raise Invalid("That cursor isn't from this query. Start again without one.")
    if int(found[1]) != catalog.version:
        raise Conflict("The catalog has changed since that page. Start again without a cursor.")
    return int(found[2])


def _fitting(items: list[Item]) -> list[Item]:
    size = 0
    for count, item in enumerate(items):
        size += sum(len(name) + len(text) + 6 for name, text in item.texts.items())
        if count and size > PAGE_CHARACTERS:
            return items[:count]
    return items
