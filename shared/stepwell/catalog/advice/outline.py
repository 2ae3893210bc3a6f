"""What a model must know of a catalog to ask it a question: its columns, and what they hold."""

from collections.abc import Sequence

from stepwell.catalog.advice.stock import Stock
from stepwell.catalog.tables.columns import Column
from stepwell.catalog.tables.rows import Cells

VALUES = 25
CATEGORIES = 60
EXAMPLES = 3
LONGEST_VALUE = 40


def outline(stocks: Sequence[Stock], *, brief: bool) -> str:
    return "\n\n".join(_of_catalog(stock, brief) for stock in stocks)


def _of_catalog(stock: Stock, brief: bool) -> str:
    catalog = stock.catalog
    lines = [f'Catalog "{catalog.name}", {len(stock.rows)} items. {catalog.description}'.strip()]
    for column in stock.columns:
        role = f" (the {column.role} column)" if column.role != "plain" else ""
        if brief and column.role != "category":
            lines.append(f"- {column.name}{role}: {column.expects}")
        elif column.role != "link":
            lines.append(
                f"- {column.name}{role}: {_contents(column, stock.rows.cells[column.name])}"
            )
    return "\n".join(lines)


def _contents(column: Column, cells: Cells) -> str:
    if column.type == "boolean" or (column.type != "text" and not cells.has_numbers):
        return column.expects
    if column.type != "text":
        low, middle, high = map(column.spelled, cells.spread)
        return f"{column.type} from {low} to {high}, median {middle}"
    values = cells.commonest
    fit = all(len(value) <= LONGEST_VALUE for value in values[:CATEGORIES])
    if fit and len(values) <= (CATEGORIES if column.role == "category" else VALUES):
        return f"one of {' | '.join(values)}" if values else "empty"
    return f"text such as {' | '.join(value[:LONGEST_VALUE] for value in values[:EXAMPLES])}"
