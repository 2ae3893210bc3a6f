"""From slots to what is looked up. Pure: the same slots and rows always give the same plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from stepwell.catalog.advice.stock import Stock
from stepwell.catalog.tables.conditions import condition_for
from stepwell.catalog.values.words import folded
from stepwell.errors import Invalid
from stepwell.tasks.cards import Constraint, Op, Route, Slots


@dataclass
class Filters:
    where: list[Constraint] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Why each of the other requirements can't be tested."""


def route_for(slots: Slots, *, may_ask: bool) -> Route:
    if slots.kind in ("small_talk", "faq"):
        return "none" if slots.kind == "small_talk" else "documents"
    if slots.items and slots.kind != "recommend":
        return "items"
    narrowed = has_budget(slots) or slots.constraints or slots.items or slots.order_by
    is_vague = slots.kind == "recommend" and not narrowed
    return "clarify" if is_vague and slots.clarify and may_ask else "filter"


def has_budget(slots: Slots) -> bool:
    return slots.budget is not None and (slots.budget.min, slots.budget.max) != (None, None)


def stock_for(slots: Slots, stocks: Sequence[Stock]) -> Stock:
    """The catalog that was named, or else the one that can test the most."""

    def fit(stock: Stock) -> tuple[bool, int]:
        is_named = folded(stock.catalog.name) == folded(slots.catalog or "")
        return is_named, len(filters_for(slots, stock).where)

    return max(stocks, key=fit)


def filters_for(slots: Slots, stock: Stock) -> Filters:
    filters = Filters()
    wanted = [*_category(slots, stock, filters), *_budget(slots, stock, filters)]
    for constraint in dict.fromkeys([*wanted, *slots.constraints]):
        try:
            condition_for(constraint, stock.columns)
            filters.where.append(constraint)
        except Invalid as error:
            filters.unchecked.append(
                f"{constraint.column} {constraint.op} {constraint.value}. {error}"
            )
    return filters


def _category(slots: Slots, stock: Stock, filters: Filters) -> list[Constraint]:
    column = stock.rows.with_role("category")
    if not (slots.category and column):
        return []
    wanted = folded(slots.category).removesuffix("s")
    for value in stock.rows.cells[column.name].commonest:
        if folded(value).removesuffix("s") == wanted:
            return [Constraint(column=column.name, op="=", value=value)]
    # It may be what the whole catalog holds, so it must not rule every row out.
    filters.unchecked.append(f'"{slots.category}" is not a value of {column.name}.')
    return []


def _budget(slots: Slots, stock: Stock, filters: Filters) -> list[Constraint]:
    if not (slots.budget and has_budget(slots)):
        return []
    if (price := stock.rows.with_role("price")) is None:
        filters.unchecked.append("the budget. No column is marked as the price.")
        return []
    bounds: dict[Op, float | None] = {">=": slots.budget.min or None, "<=": slots.budget.max}
    return [
        Constraint(column=price.name, op=op, value=bound)
        for op, bound in bounds.items()
        if bound is not None
    ]
