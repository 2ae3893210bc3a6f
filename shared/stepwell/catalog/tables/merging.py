"""Brings a file's rows into a catalog that may already have some."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from stepwell.catalog.tables.columns import Column, column_named
from stepwell.catalog.tables.rows import Draft
from stepwell.catalog.tables.sheet import Sheet, check_size
from stepwell.catalog.values.words import folded
from stepwell.errors import Invalid
from stepwell.services.records import Value

Mode = Literal["update", "replace"]


class Changes(Value):
    added: int = 0
    changed: int = 0
    removed: int = 0


def merge(draft: Draft, sheet: Sheet, key: str | None, mode: Mode) -> Changes:
    """A row that was there before keeps its number, and so its files and its cards.

    `update` leaves alone the rows and columns that the file lacks, and `replace` removes them.
    """
    names = _known_spellings(sheet.names, draft.names)
    before, old_names = draft.rows, draft.names
    draft.names = names if mode == "replace" else list(dict.fromkeys([*old_names, *names]))
    if draft.names != old_names:
        before = {n: _arranged(row, old_names, draft.names) for n, row in before.items()}
    draft.rows = {} if mode == "replace" else dict(before)
    stays_native = mode == "update" and draft.extras.native_numbers
    draft.extras.native_numbers = sheet.native_numbers or stays_native

    places = [draft.names.index(name) for name in names]
    if key is None:
        rows, identity = sheet.rows, places
    else:
        rows, identity = _one_for_each_key(sheet.rows, names, key), [draft.names.index(key)]
    numbers: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, row in reversed(before.items()):
        numbers[tuple(row[at] for at in identity)].append(number)

    added = changed = 0
    for cells in rows:
        row = cells if names == draft.names else _arranged(cells, names, draft.names)
        if before and (same := numbers.get(tuple(row[at] for at in identity))):
            number = same.pop()
            draft.rows[number] = updated = list(before[number])
            for at in places:
                updated[at] = row[at]
            changed += updated != before[number]
        else:
            draft.add(row)
            added += 1
    check_size(len(draft.rows), len(draft.names))
    return Changes(added=added, changed=changed, removed=len(before) + added - len(draft.rows))


def key_in(sheet: Sheet, draft: Draft, key: str) -> str:
    """The key column's name, as the catalog will spell it."""
    names = _known_spellings(sheet.names, draft.names)
    return column_named([Column(name=name) for name in names], key).name


def check_keys(keys: Iterable[str], column: str) -> None:
    seen: set[str] = set()
    for key in keys:
        if not key:
            raise Invalid(f'An item has no "{column}", which is the key. Give every item one.')
        if key in seen:
            raise Invalid(
                f'Two items have "{key[:60]}" as their "{column}", which is the key. '
                "Remove one, or choose another key."
            )
        seen.add(key)


def _one_for_each_key(rows: list[list[str]], names: list[str], key: str) -> list[list[str]]:
    distinct = [list(row) for row in dict.fromkeys(map(tuple, rows))]
    at = names.index(key)
    check_keys((row[at] for row in distinct), key)
    return distinct


def _known_spellings(names: list[str], known: list[str]) -> list[str]:
    """A header that only changed its case is the same column, and stays hidden if it was."""
    spellings = {folded(name): name for name in known if name not in names}
    return [name if name in known else spellings.pop(folded(name), name) for name in names]


def _arranged(row: list[str], names: list[str], wanted: list[str]) -> list[str]:
    cells = dict(zip(names, row, strict=True))
    return [cells.get(name, "") for name in wanted]
