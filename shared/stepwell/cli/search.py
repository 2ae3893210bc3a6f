"""`stepwell search`: the passages of a collection that best match some text."""

from textwrap import indent
from typing import Annotated

import typer

from stepwell.cli.client import AsJson, Client, err, out, print_json, printable
from stepwell.cli.collections import find_collection


def search(
    text: Annotated[str, typer.Argument(help="What to look for, in any words.")],
    collection: Annotated[str, typer.Option("--collection", "-c", help="Its name or id.")],
    k: Annotated[int, typer.Option("-k", "--limit", help="How many passages, up to 100.")] = 5,
    explain: Annotated[bool, typer.Option("--explain", help="Show each stage's time.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print the passages that best match some text."""
    client = Client()
    path = f"/api/collections/{find_collection(client, collection)}/search"
    reply = client.call("POST", path, json={"query": text, "k": k, "explain": explain})
    if as_json:
        print_json(reply)
        return

    for warning in reply["warnings"]:
        err.print(printable(warning), style="yellow")
    for stage in reply["stages"]:
        err.print(
            printable(f"{stage['name']:<10}{stage['ms']:>5} ms  {stage['detail']}"), style="dim"
        )
    for number, hit in enumerate(reply["items"], 1):
        page = f", page {hit['page']}" if hit["page"] else ""
        out.print(printable(f"{number}. {hit['path']}{page}  ({hit['score']:.2f})"), style="bold")
        out.print(indent(printable(hit["text"]), "   "), end="\n\n")
    if not reply["items"]:
        err.print("No passage was found.")
