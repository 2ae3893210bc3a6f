"""A catalog's rows as immutable files. A change writes a new one and points the record to it."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from stepwell.catalog.library.catalogs import Catalogs
from stepwell.catalog.library.records import Catalog, file_key, folder_of, text_key
from stepwell.errors import Conflict, NotFound, Unavailable
from stepwell.services.blobs import Blobs
from stepwell.services.records import new_id
from stepwell.services.table import until_accepted
from stepwell.services.writes import Write

if TYPE_CHECKING:
    from stepwell.catalog.tables.rows import Rows

T = TypeVar("T")

KEPT_BYTES = 96 << 20
"""As stored. Unpacked they take about four times that."""


class Unpacked(Generic[T]):
    """Keeps each catalog's newest file in memory, and lets go of the longest unused."""

    def __init__(self, blobs: Blobs, unpack: Callable[[bytes], T]) -> None:
        self._blobs = blobs
        self._unpack = unpack
        self._kept: OrderedDict[str, tuple[str, int, T]] = OrderedDict()

    async def get(self, catalog_id: str, blob: str) -> T:
        if (kept := self._kept.get(catalog_id)) and kept[0] == blob:
            self._kept.move_to_end(catalog_id)
            return kept[2]
        content = await self._blobs.get(blob)
        unpacked = await asyncio.to_thread(self._unpack, content)
        self._kept.pop(catalog_id, None)
        while self._kept and sum(k[1] for k in self._kept.values()) + len(content) > KEPT_BYTES:
            self._kept.popitem(last=False)
        self._kept[catalog_id] = blob, len(content), unpacked
        return unpacked


class Store:
    def __init__(self, catalogs: Catalogs, blobs: Blobs) -> None:
        self._catalogs = catalogs
        self._blobs = blobs
        self._snapshots = Unpacked(blobs, _unpack)

    async def rows(self, catalog: Catalog) -> "Rows":
        if catalog.snapshot is None:
            return _unpack(b"")
        try:
            return await self._snapshots.get(catalog.id, catalog.snapshot)
        except NotFound:
            newer = await self._catalogs.existing(catalog.id)
            if newer.snapshot == catalog.snapshot:
                raise Unavailable("The catalog's rows are missing from file storage.") from None
            return await self.rows(newer)

    async def revise(
        self,
        load: Callable[[], Awaitable[Catalog]],
        change: Callable[[Catalog, "Rows"], "Rows"],
        fence: Write | None = None,
        *,
        tend: bool = True,
    ) -> tuple[Catalog, "Rows"]:
        """`change` may alter the record too. It runs again if someone else came first."""

        async def attempt() -> tuple[Catalog, "Rows", "Rows"]:
            catalog = await load()
            before = await self.rows(catalog)
            after = await asyncio.to_thread(change, catalog, before)
            catalog.version += 1
            catalog.snapshot = f"{_versions_of(catalog)}{catalog.version:010}-{new_id()}"
            catalog.columns, catalog.row_count = after.columns, len(after)
            await self._blobs.put(catalog.snapshot, await asyncio.to_thread(after.pack))
            try:
                await self._catalogs.save(catalog, fence, tend=tend and _untended(catalog, after))
            except Conflict:
                await self._blobs.delete(catalog.snapshot)
                raise
            return catalog, before, after

        catalog, before, after = await until_accepted(attempt)
        await self._sweep(catalog, before.extras.file_ids - after.extras.file_ids)
        return catalog, after

    async def _sweep(self, catalog: Catalog, dropped_files: set[str]) -> None:
        """Older versions go, with any that a crash left behind. A later one may be on its way."""
        later = f"{_versions_of(catalog)}{catalog.version + 1:010}"
        stored = [key async for key in self._blobs.keys(_versions_of(catalog))]
        await self._blobs.delete(
            *(key for key in stored if key < later and key != catalog.snapshot),
            *(key(catalog.id, each) for each in dropped_files for key in (file_key, text_key)),
        )


def _unpack(content: bytes) -> "Rows":
    from stepwell.catalog.tables.rows import Draft, Rows

    return Rows.unpack(content) if content else Rows.of(Draft(), {})


def _versions_of(catalog: Catalog) -> str:
    return f"{folder_of(catalog.id)}rows/"


def _untended(catalog: Catalog, rows: "Rows") -> bool:
    extras = rows.extras
    has_pictures = rows.with_role("image") or extras.copied or catalog.picture_problem
    return bool(has_pictures or extras.files or catalog.photo_search)
