"""`stepwell catalog`: imports tables, and lists and queries them."""

import re
import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import httpx2
import typer
from rich.table import Table
from rich.text import Text

from stepwell.cli.add import REQUEST_BYTES
from stepwell.cli.client import AsJson, Client, err, out, print_json, printable, raise_for_problem
from stepwell.errors import Invalid, StepwellError

app = typer.Typer(no_args_is_help=True, help="Import tables as catalogs, and query them.")

_CONDITION = re.compile(r"(.+?) *(<=|>=|!=|=|<|>| contains | in ) *(.*)", re.DOTALL)


class Mode(StrEnum):
    UPDATE = "update"
    REPLACE = "replace"


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="CSV, XLSX or JSON.")],
    name: Annotated[str, typer.Option("--name", "-n", help="Made if it is new.")],
    key: Annotated[str | None, typer.Option(help="The column that tells items apart.")] = None,
    mode: Annotated[
        Mode | None, typer.Option(help="By default, update with a key and replace without.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="By default, a workbook's largest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Import a table, and print the columns that were inferred."""
    client = Client()
    given = {"key": key, "mode": mode and mode.value, "sheet": sheet}
    form = {field: value for field, value in given.items() if value}
    existing = _matching(client, name, rights=("own",))
    path = f"/api/catalogs/{existing['id']}/imports" if existing else "/api/catalogs"
    catalog = _send(client, path, file, form if existing else form | {"name": name})
    with err.status("Importing"):
        while catalog["status"] == "indexing":
            time.sleep(0.2)
            catalog = client.call("GET", f"/api/catalogs/{catalog['id']}")
    if catalog["status"] == "failed":
        if not existing:
            client.call("DELETE", f"/api/catalogs/{catalog['id']}")
        raise StepwellError(f"{file.name}: {catalog['error']}")
    if as_json:
        print_json(catalog)
    else:
        _describe(catalog)


@app.command("list")
def list_catalogs(as_json: AsJson = False) -> None:
    """List the catalogs that you can read."""
    catalogs = Client().every("/api/catalogs")
    if as_json:
        print_json({"items": catalogs})
    else:
        fields = ("name", "row_count", "status", "id")
        _print(("Name", "Rows", "Status", "Id"), [[each[f] for f in fields] for each in catalogs])


@app.command()
def query(
    name: Annotated[str, typer.Argument(help="The catalog's name or id.")],
    where: Annotated[list[str] | None, typer.Argument(help='Such as "Weight<1.5kg".')] = None,
    text: Annotated[str, typer.Option(help="Words that a row must all hold.")] = "",
    order_by: Annotated[str | None, typer.Option(help="A column; -column to descend.")] = None,
    limit: int = 20,
    as_json: AsJson = False,
) -> None:
    """Print the rows that meet every condition."""
    client = Client()
    catalog = find_catalog(client, name)
    conditions = [_condition(each) for each in where or ()]
    body = {"where": conditions, "text": text, "order_by": order_by, "limit": limit}
    found = client.call("POST", f"/api/catalogs/{catalog['id']}/query", json=body)
    if as_json:
        print_json(found)
        return
    units = ((column["name"], column["unit"]) for column in catalog["columns"])
    header = tuple(f"{n} ({unit})" if unit and unit not in n else n for n, unit in units)
    if found["items"]:
        _print(header, [list(row.values()) for row in found["items"]])
    out.print(f"{len(found['items']):,} of {found['total']:,} matching rows.")


def find_catalog(client: Client, name: str) -> Any:
    """The user's own come before those that are shared with them."""
    found = _matching(client, name, ("own",)) or _matching(client, name, ("write", "read"))
    if found is None:
        raise Invalid(f'There is no catalog "{name}". `stepwell catalog list` shows them.')
    return found


def print_cards(cards: list[Any]) -> None:
    items = {item["id"]: item for card in cards for item in card["items"]}
    if items:
        out.print("\nItems", style="bold")
    for item in items.values():
        line = "  ".join(filter(None, (item["title"], item["price"], item["link"])))
        out.print(printable(line), style="cyan")
        for miss in item["misses"]:
            out.print(printable(f"    Doesn't meet {miss}"), style="yellow")


def _matching(client: Client, name: str, rights: tuple[str, ...]) -> Any:
    found = [
        each
        for each in client.every("/api/catalogs")
        if each["id"] == name or (each["name"] == name.strip() and each["right"] in rights)
    ]
    if len(found) > 1:
        ids = ", ".join(each["id"] for each in found)
        raise Invalid(f'Several catalogs are called "{name}". Give one\'s id instead: {ids}.')
    return found[0] if found else None


def _send(client: Client, path: str, file: Path, form: dict[str, str]) -> Any:
    try:
        size = file.stat().st_size
        if size <= REQUEST_BYTES:
            return client.call(
                "POST", path, data=form, files={"file": (file.name, file.read_bytes())}
            )
        upload = client.call("POST", "/api/catalog-uploads", json={"size": size})
        raise_for_problem(httpx2.put(upload["url"], content=file.read_bytes(), timeout=300))
    except OSError as error:
        raise Invalid(f"{file} can't be opened ({error.strerror}).") from error
    except httpx2.TransportError as error:
        raise StepwellError("The upload broke off. Import the file again.") from error
    return client.call("POST", path, data=form | {"upload": upload["id"], "filename": file.name})


def _condition(text: str) -> dict[str, object]:
    if (found := _CONDITION.fullmatch(text)) is None:
        raise Invalid(
            f'"{text}" is no condition. Write one as "Price<=900" or "Name contains air".'
        )
    column, op, value = found[1], found[2].strip(), found[3]
    return {"column": column, "op": op, "value": value.split(",") if op == "in" else value}


def _describe(catalog: Any) -> None:
    report, columns = catalog["report"], catalog["columns"]
    changes = ", ".join(f"{report[each]:,} {each}" for each in ("added", "changed", "removed"))
    out.print(printable(f"{catalog['name']}: {catalog['row_count']:,} rows ({changes})."))
    _print(
        ("Column", "Type", "Unit", "Role"),
        [[c["name"], c["type"], c["unit"], c["role"].replace("plain", "")] for c in columns],
    )
    warnings = list(report["notes"])
    for column in columns:
        if asked := column["question"]:
            choices = " or ".join(choice["label"] for choice in asked["choices"])
            warnings.append(
                f"{column['name']} is kept as text until you answer on the catalog's Columns "
                f"screen: which {asked['about']} is meant by {asked['example']}: {choices}?"
            )
        if column["unread"]:
            warnings.append(
                f"{column['name']}: {column['unread']:,} of its cells can't be compared, "
                f'such as "{column["unread_examples"][0]}".'
            )
    for warning in warnings:
        err.print(printable(warning), style="yellow")


def _print(header: tuple[str, ...], rows: list[list[Any]]) -> None:
    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    out.print(table)
