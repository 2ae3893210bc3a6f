"""A catalog's rows, column by column. Each distinct cell is stored, read and tested only once."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stepwell.catalog.tables.columns import Column, Correction, Role, with_role
from stepwell.catalog.tables.inference import Evidence, infer
from stepwell.catalog.tables.items import Extras, Item, picture_id
from stepwell.catalog.tables.roles import with_roles
from stepwell.catalog.tables.wording import WordIndex
from stepwell.catalog.values.words import folded, says_nothing
from stepwell.services.records import Value

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Places = NDArray[np.intp]

EXAMPLES = 3


@dataclass
class Cells:
    texts: Sequence[str]
    """The distinct ones."""
    numbers: Floats
    """For each of `texts`, or NaN."""
    codes: NDArray[np.int32]
    """For each row, the place of its cell in `texts`."""

    @cached_property
    def folded(self) -> list[str]:
        return [folded(text) for text in self.texts]

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self.folded)

    @cached_property
    def alphabetical(self) -> Floats:
        """The rank of each of `texts`, or NaN for the empty one."""
        rank = {text: at for at, text in enumerate(sorted(set(self.folded))) if text}
        return np.array([rank.get(text, np.nan) for text in self.folded], dtype=float)

    @cached_property
    def commonest(self) -> list[str]:
        order = np.argsort(-np.bincount(self.codes, minlength=len(self.texts)), kind="stable")
        return [self.texts[at] for at in order.tolist() if self.texts[at]]

    @property
    def has_numbers(self) -> bool:
        return not np.isnan(self.numbers).all()

    @cached_property
    def spread(self) -> tuple[float, float, float]:
        """The least, the middle and the greatest of the rows' numbers."""
        numbers = np.sort(self.numbers[self.codes])
        count = np.count_nonzero(~np.isnan(numbers))
        return float(numbers[0]), float(numbers[count // 2]), float(numbers[count - 1])

    def text_at(self, place: int) -> str:
        return self.texts[int(self.codes[place])]

    def number_at(self, place: int) -> float | None:
        number = float(self.numbers[self.codes[place]])
        return None if np.isnan(number) else number


@dataclass
class Draft:
    """The rows as plain cells, to be changed and typed again."""

    names: list[str] = field(default_factory=list)
    rows: dict[int, list[str]] = field(default_factory=dict)
    """By item number."""
    extras: Extras = field(default_factory=Extras)

    def add(self, row: list[str]) -> int:
        self.extras.last_number += 1
        self.rows[self.extras.last_number] = row
        return self.extras.last_number


class _Head(Value):
    columns: tuple[Column, ...]
    texts: tuple[list[str], ...]
    extras: Extras


@dataclass
class Rows:
    columns: tuple[Column, ...]
    cells: dict[str, Cells]
    numbers: NDArray[np.int64]
    """Each row's item number, which it keeps through edits and imports."""
    extras: Extras

    def __len__(self) -> int:
        return len(self.numbers)

    @classmethod
    def of(cls, draft: Draft, corrections: Mapping[str, Correction]) -> "Rows":
        by_column = list(zip(*draft.rows.values(), strict=True)) or [()] * len(draft.names)
        table = [
            Evidence(name, Counter(cells), corrections.get(name, Correction()))
            for name, cells in zip(draft.names, by_column, strict=True)
        ]
        inferred = with_roles(infer(table, draft.extras.native_numbers), table)
        typed = [_typed(*each) for each in zip(inferred, table, by_column, strict=True)]
        files = draft.extras.files
        draft.extras.files = {number: files[number] for number in files if number in draft.rows}
        return cls(
            columns=tuple(column for column, _ in typed),
            cells={column.name: cells for column, cells in typed},
            numbers=np.array(list(draft.rows), dtype=np.int64),
            extras=draft.extras,
        )

    @classmethod
    def unpack(cls, content: bytes) -> "Rows":
        with np.load(io.BytesIO(content)) as arrays:
            head = _Head.model_validate_json(arrays["head"].tobytes())
            cells = {
                column.name: Cells(texts, arrays[f"numbers{at}"], arrays[f"codes{at}"])
                for at, (column, texts) in enumerate(zip(head.columns, head.texts, strict=True))
            }
            return cls(head.columns, cells, arrays["items"], head.extras)

    def pack(self) -> bytes:
        texts = tuple(list(cells.texts) for cells in self.cells.values())
        head = _Head(columns=self.columns, texts=texts, extras=self.extras).model_dump_json()
        arrays: dict[str, ArrayLike] = {"items": self.numbers}
        arrays["head"] = np.frombuffer(head.encode(), np.uint8)
        for at, cells in enumerate(self.cells.values()):
            arrays |= {f"numbers{at}": cells.numbers, f"codes{at}": cells.codes}
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **arrays)
        return file.getvalue()

    def draft(self) -> Draft:
        by_column = [[c.texts[code] for code in c.codes.tolist()] for c in self.cells.values()]
        rows = map(list, zip(*by_column, strict=True))
        return Draft(
            names=list(self.cells),
            rows=dict(zip(self.numbers.tolist(), rows, strict=True)),
            extras=self.extras.model_copy(deep=True),
        )

    def with_role(self, role: Role) -> Column | None:
        return with_role(self.columns, role)

    def item(self, number: int) -> Item | None:
        places = np.flatnonzero(self.numbers == number)
        return self.item_at(int(places[0])) if len(places) else None

    def items(self) -> Iterator[Item]:
        return map(self.item_at, range(len(self)))

    def item_at(self, place: int) -> Item:
        number = int(self.numbers[place])
        texts = {name: cells.text_at(place) for name, cells in self.cells.items()}
        files = self.extras.files.get(number, ())
        images = [file.id for file in files if file.kind == "image"]
        if (column := self.with_role("image")) and texts[column.name] in self.extras.copied:
            images.append(picture_id(texts[column.name]))
        numbers = {name: cells.number_at(place) for name, cells in self.cells.items()}
        return Item(number, place, self.columns, texts, numbers, files, tuple(images))


def _typed(column: Column, evidence: Evidence, cells: Sequence[str]) -> tuple[Column, Cells]:
    texts = list(evidence.counts)
    place = {text: at for at, text in enumerate(texts)}
    codes = np.fromiter(map(place.__getitem__, cells), np.int32, len(cells))
    if column.type == "text":
        return column, Cells(texts, np.full(len(texts), np.nan), codes)
    numbers = [column.number_of(text, evidence.read) for text in texts]
    unread = [t for t, n in zip(texts, numbers, strict=True) if n is None and not says_nothing(t)]
    report = {
        "unread": sum(evidence.counts[text] for text in unread),
        "unread_examples": tuple(text[:60] for text in unread[:EXAMPLES]),
    }
    return column.model_copy(update=report), Cells(texts, np.array(numbers, dtype=float), codes)
