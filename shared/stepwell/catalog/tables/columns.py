"""A column: what its cells mean, and what it is for."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Literal

from pydantic import ConfigDict, Field

from stepwell.catalog.values.dates import Order, read_date, read_serial
from stepwell.catalog.values.numerals import Mark, as_float, written
from stepwell.catalog.values.quantities import Quantity, read_quantity
from stepwell.catalog.values.units import unit_named
from stepwell.catalog.values.words import folded, read_boolean
from stepwell.errors import Invalid
from stepwell.services.records import Value

Type = Literal["number", "text", "date", "boolean"]
Role = Literal["title", "category", "price", "link", "image", "hidden", "plain"]
Cell = str | bool | int | float | None


class Correction(Value):
    """What the owner says of a column. It outlasts later imports. What is absent is inferred."""

    model_config = ConfigDict(extra="forbid")

    type: Type | None = None
    unit: str | None = Field(default=None, min_length=1, max_length=20)
    bare_unit: str | None = Field(default=None, min_length=1, max_length=20)
    decimal_mark: Mark | None = None
    date_order: Order | None = None
    role: Role | None = None


class Choice(Value):
    label: str
    correction: Correction


class Question(Value):
    """Until the owner answers, the column takes no comparison."""

    about: Literal["number", "day", "unit"]
    example: str
    choices: tuple[Choice, ...]

    @property
    def text(self) -> str:
        return f'Which {self.about} is meant by "{self.example}"?'


class Column(Value):
    name: str
    type: Type = "text"
    unit: str | None = None
    bare_unit: str | None = None
    """The unit of the cells that name none."""
    decimal_mark: Mark | None = None
    date_order: Order | None = None
    role: Role = "plain"
    question: Question | None = None
    unread: int = 0
    """How many cells say something that isn't of the column's type. They match no comparison."""
    unread_examples: tuple[str, ...] = ()

    @property
    def is_shown(self) -> bool:
        """Whether a model may read it. An image's address is of no use to one."""
        return self.role not in ("hidden", "image")

    @property
    def expects(self) -> str:
        amount = f"a number in {self.unit}" if self.unit else "a number"
        kinds = {"number": amount, "date": "a date such as 2024-01-31", "boolean": "yes or no"}
        return kinds.get(self.type, "text")

    def number_of(
        self, cell: str, read: Callable[[str], Quantity | None] = read_quantity
    ) -> float | None:
        """An amount in the column's unit, a day's ordinal, or 1 for yes and 0 for no."""
        match self.type:
            case "number" if quantity := read(cell):
                unit, bare = (unit_named(u) if u else None for u in (self.unit, self.bare_unit))
                amount = quantity.amount(unit, bare, self.decimal_mark)
                return None if amount is None else as_float(amount)
            case "date" if day := read_date(cell, self.date_order) or read_serial(cell):
                return day.toordinal()
            case "boolean" if cell in ("0", "1"):
                return int(cell)
            case "boolean":
                return read_boolean(cell)
        return None

    def value_of(self, text: str, number: float | None) -> Cell:
        """A cell as JSON has it."""
        if self.type == "text":
            return text or None
        if number is None:
            return None
        if self.type == "date":
            return date.fromordinal(int(number)).isoformat()
        if self.type == "boolean":
            return bool(number)
        return int(number) if number.is_integer() else number

    def display(self, cell: str) -> str:
        """The cell with its unit, which shows once whether or not the cell already holds it."""
        quantity = read_quantity(cell) if self.bare_unit else None
        return f"{cell} {self.bare_unit}" if quantity and not quantity.unit else cell

    def spelled(self, number: float) -> str:
        if self.type == "number":
            return f"{written(number)} {self.unit or ''}".rstrip()
        value = self.value_of("", number)
        return value if isinstance(value, str) else "yes" if value else "no"


def with_role(columns: Sequence[Column], role: Role) -> Column | None:
    return next((column for column in columns if column.role == role), None)


def column_named(columns: Sequence[Column], name: str) -> Column:
    exact = (column for column in columns if column.name == name)
    loose = (column for column in columns if folded(column.name) == folded(name))
    if found := next(exact, None) or next(loose, None):
        return found
    names = ", ".join(column.name for column in columns)
    raise Invalid(f'There is no column "{name[:100]}". The columns are: {names}.')
