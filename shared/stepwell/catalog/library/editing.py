"""Changes by hand: columns, items and their files."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from stepwell.accounts.access import Right
from stepwell.accounts.users import User
from stepwell.catalog.library.catalogs import Catalogs
from stepwell.catalog.library.intake import Arrival
from stepwell.catalog.library.pictures import as_jpeg
from stepwell.catalog.library.records import Catalog, file_key, item_in
from stepwell.catalog.library.store import Store
from stepwell.catalog.tables.columns import Column, Correction, column_named
from stepwell.catalog.tables.items import File, Item
from stepwell.catalog.tables.merging import check_keys
from stepwell.catalog.tables.rows import Draft, Rows
from stepwell.catalog.tables.sheet import check_size
from stepwell.catalog.values.words import says_nothing
from stepwell.errors import Invalid, NotFound
from stepwell.services.blobs import Blobs
from stepwell.services.records import new_id

MAX_FILES = 20
_MANY = ("hidden", "plain")
"""The roles that several columns may have."""


class Editor:
    """One user's changes to one catalog."""

    def __init__(
        self, catalogs: Catalogs, store: Store, blobs: Blobs, user: User, catalog_id: str
    ) -> None:
        self._store = store
        self._blobs = blobs
        self._catalog_id = catalog_id
        self._load = partial(catalogs.get, user, catalog_id, Right.WRITE)

    async def correct(self, corrections: Mapping[str, Correction]) -> Catalog:
        """What a correction leaves out stays, and what it sets to null is inferred again."""

        def change(catalog: Catalog, rows: Rows) -> Rows:
            for name, said in corrections.items():
                _note(catalog, column_named(rows.columns, name), said)
            after = Rows.of(rows.draft(), catalog.corrections)
            for name, said in corrections.items():
                _check_fit(column_named(after.columns, name), said, after)
            return after

        return (await self._store.revise(self._load, change))[0]

    async def set_key(self, name: str | None) -> Catalog:
        def change(catalog: Catalog, rows: Rows) -> Rows:
            catalog.key_column = column_named(rows.columns, name).name if name else None
            _check_keys(catalog, rows.draft())
            return rows

        return (await self._store.revise(self._load, change, tend=False))[0]

    async def save(
        self, item_id: str | None, values: Mapping[str, str], datasheet: Arrival | None = None
    ) -> tuple[Catalog, Item]:
        """Adds an item, or changes the given cells of one."""
        files = (await self._stored(datasheet),) if datasheet else ()

        def edit(catalog: Catalog, rows: Rows, draft: Draft) -> None:
            blank = [""] * len(draft.names)
            number = item_in(catalog, rows, item_id).number if item_id else draft.add(blank)
            row = draft.rows[number]
            for name, text in values.items():
                column, cell = column_named(rows.columns, name), " ".join(text.split())
                if cell != row[at := draft.names.index(column.name)]:
                    _check_cell(column, cell)
                    row[at] = cell
            if not any(row):
                raise Invalid("An item needs a value in at least one column.")
            if files:
                draft.extras.files[number] = (*draft.extras.files.get(number, ()), *files)

        catalog, rows = await self._edit(edit)
        return catalog, item_in(catalog, rows, item_id or catalog.item_id(rows.extras.last_number))

    async def remove(self, item_id: str) -> None:
        await self._edit(lambda c, rows, draft: draft.rows.pop(item_in(c, rows, item_id).number))

    async def attach(self, item_id: str, sent: Arrival) -> tuple[Catalog, Item]:
        catalog = await self._load()
        if len(item_in(catalog, await self._store.rows(catalog), item_id).files) >= MAX_FILES:
            raise Invalid(f"An item can have {MAX_FILES} files. Remove one first.")
        file = await self._stored(sent)
        await self._blobs.delete(sent.blob)
        return await self._refile(item_id, lambda files: (*files, file))

    async def detach(self, item_id: str, file_id: str) -> tuple[Catalog, Item]:
        def without(files: tuple[File, ...]) -> tuple[File, ...]:
            if all(file.id != file_id for file in files):
                raise NotFound("file")
            return tuple(file for file in files if file.id != file_id)

        return await self._refile(item_id, without)

    async def _edit(self, edit: Callable[[Catalog, Rows, Draft], object]) -> tuple[Catalog, Rows]:
        def change(catalog: Catalog, rows: Rows) -> Rows:
            edit(catalog, rows, draft := rows.draft())
            check_size(len(draft.rows), len(draft.names))
            _check_keys(catalog, draft)
            catalog.edited = True
            after = Rows.of(draft, catalog.corrections)
            # One edit can tip the commonest unit, which would change what every query means.
            pairs = zip(rows.columns, after.columns, strict=True)
            tipped = [old for old, new in pairs if old.unit and new.unit not in (old.unit, None)]
            for column in tipped:
                _note(catalog, column, Correction(unit=column.unit, bare_unit=column.bare_unit))
            return Rows.of(draft, catalog.corrections) if tipped else after

        return await self._store.revise(self._load, change)

    async def _refile(
        self, item_id: str, edit: Callable[[tuple[File, ...]], tuple[File, ...]]
    ) -> tuple[Catalog, Item]:
        def change(catalog: Catalog, rows: Rows) -> Rows:
            item = item_in(catalog, rows, item_id)
            files = rows.extras.files | {item.number: edit(item.files)}
            catalog.edited = True
            return replace(rows, extras=rows.extras.model_copy(update={"files": files}))

        catalog, rows = await self._store.revise(self._load, change)
        return catalog, item_in(catalog, rows, item_id)

    async def _stored(self, sent: Arrival) -> File:
        content = await self._blobs.get(sent.blob)
        is_pdf = b"%PDF-" in content[:1024]
        file = File(id=new_id(), name=sent.filename, kind="datasheet" if is_pdf else "image")
        content = content if is_pdf else await asyncio.to_thread(as_jpeg, content)
        await self._blobs.put(file_key(self._catalog_id, file.id), content)
        return file


def _note(catalog: Catalog, column: Column, said: Correction) -> None:
    corrections = catalog.corrections
    if said.role and said.role not in _MANY:
        for name, other in corrections.items():
            if other.role == said.role:
                corrections[name] = other.model_copy(update={"role": None})
    before = corrections.get(column.name, Correction())
    corrections[column.name] = before.model_copy(update=said.model_dump(exclude_unset=True))


def _check_fit(column: Column, said: Correction, rows: Rows) -> None:
    cells = rows.cells[column.name]
    if (said.type or said.unit) and column.unread and not cells.has_numbers:
        raise Invalid(
            f'No cell of "{column.name}", such as "{column.unread_examples[0]}", '
            f"can be read as {column.expects}."
        )
    if said.role == "price" and column.type != "number" and not column.question:
        raise Invalid(f'A price must be a number, and "{column.name}" holds {column.type}.')


def _check_cell(column: Column, cell: str) -> None:
    if column.type != "text" and not says_nothing(cell) and column.number_of(cell) is None:
        raise Invalid(
            f'"{cell[:60]}" can\'t be read as {column.name}, which holds {column.expects}. '
            "Mend it, or leave it empty."
        )


def _check_keys(catalog: Catalog, draft: Draft) -> None:
    if catalog.key_column:
        at = draft.names.index(catalog.key_column)
        check_keys((row[at] for row in draft.rows.values()), catalog.key_column)
