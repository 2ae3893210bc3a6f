"""A constraint, checked against its column and ready to test cells. No text is ever run."""

from collections.abc import Sequence
from dataclasses import dataclass

from stepwell.catalog.tables.columns import Column, column_named
from stepwell.catalog.tables.headers import names_a_scale
from stepwell.catalog.values.numerals import as_float, written
from stepwell.catalog.values.quantities import SCALES, read_quantity
from stepwell.catalog.values.words import folded
from stepwell.errors import Invalid
from stepwell.tasks.cards import Constraint, Op, Operand

LARGEST = 1e300
_ORDERING = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Condition:
    """With neither numbers nor texts, `=` asks for an empty cell and `!=` for a filled one."""

    column: Column
    op: Op
    label: str
    numbers: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()
    """Folded."""


def condition_for(constraint: Constraint, columns: Sequence[Column]) -> Condition:
    column, op, value = column_named(columns, constraint.column), constraint.op, constraint.value
    if value is None:
        if op not in ("=", "!="):
            raise Invalid(f"`{op}` needs a value. Only `=` and `!=` take null, for an empty cell.")
        return Condition(column, op, f"{column.name} is {'empty' if op == '=' else 'filled'}")
    if isinstance(value, tuple) and op != "in":
        raise Invalid(f"`{op}` takes one value. Use `in` for a list.")
    operands = value if isinstance(value, tuple) else (value,)
    compares = op in _ORDERING or not all(isinstance(each, str) for each in operands)
    if compares:
        check_settled(column)
    if column.type != "text" and op != "contains":
        numbers = tuple(_number(column, each) for each in operands)
        label = f"{column.name} {op} {', '.join(map(column.spelled, numbers))}"
        return Condition(column, op, label, numbers=numbers)
    if op in _ORDERING:
        raise Invalid(
            f'The column "{column.name}" holds text, so `{op}` means nothing there. '
            "Use `=`, `!=`, `in` or `contains`."
        )
    texts = [_text(each) for each in operands]
    label = f"{column.name} {op} {', '.join(texts)}"
    return Condition(column, op, label, texts=tuple(map(folded, texts)))


def check_settled(column: Column) -> None:
    if column.question:
        raise Invalid(
            f"The column \"{column.name}\" can't be compared until the catalog's owner answers: "
            + column.question.text
        )


def _text(operand: Operand) -> str:
    return written(operand) if isinstance(operand, float) else str(operand)


def _refuse_two_scales(column: Column, operand: str) -> None:
    """Under "Price in lakhs" a cell of 45 is the number 45, and "45 lakh" is 4,500,000."""
    quantity = read_quantity(operand.strip()) if names_a_scale(column.name) else None
    if quantity and any(abs(term.factor) in SCALES.values() for term in quantity.terms):
        raise Invalid(
            f'The column "{column.name}" names its own scale. Give a plain number in that scale, '
            f'not "{operand}".'
        )


def _number(column: Column, operand: Operand) -> float:
    number: float | None = None
    if isinstance(operand, str):
        _refuse_two_scales(column, operand)
        # Whatever the file's habits were, a bare number asked for is in the column's unit.
        asking = {"bare_unit": column.unit, "decimal_mark": ".", "date_order": None}
        number = column.model_copy(update=asking).number_of(operand.strip())
    elif column.type == "boolean":
        number = float(operand) if operand in (0, 1) else None
    elif column.type == "number" and not isinstance(operand, bool) and abs(operand) < LARGEST:
        number = as_float(operand)
    if number is None:
        raise Invalid(f'The column "{column.name}" takes {column.expects}, not "{operand}".')
    return number
