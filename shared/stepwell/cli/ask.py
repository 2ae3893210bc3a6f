"""`stepwell ask`."""

import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from stepwell.cli.catalog import find_catalog, print_cards
from stepwell.cli.client import AsJson, Client, err, out, print_json, printable
from stepwell.cli.collections import find_collection
from stepwell.cli.following import Follower, Heard


def ask(
    text: Annotated[str, typer.Argument(help="The question.")],
    collection: Annotated[
        list[str] | None, typer.Option(help="A collection to answer from. Repeat for more.")
    ] = None,
    catalog: Annotated[
        list[str] | None, typer.Option(help="A catalog to advise from. Repeat for more.")
    ] = None,
    expert: Annotated[str | None, typer.Option(help="The expert that answers.")] = None,
    deep: Annotated[bool, typer.Option("--deep", help="Search harder, at more cost.")] = False,
    as_json: AsJson = False,
) -> None:
    """Ask a question. The answer streams, and its sources follow."""
    if not text.strip():
        raise typer.BadParameter("The question is empty.")
    client = Client()
    setup = {
        "collections": [find_collection(client, name) for name in collection or []],
        "catalogs": [find_catalog(client, name)["id"] for name in catalog or []],
        "expert": expert,
        "retrieval_mode": "deep" if deep else None,
    }
    conversation = client.call("POST", "/api/conversations", json=setup)
    path = f"/api/conversations/{conversation['id']}/messages"
    sent = client.call("POST", path, json={"content": text})
    try:
        task = _see_through(client, sent, quiet=as_json)
    except KeyboardInterrupt:
        client.call("POST", f"/api/tasks/{sent['task_id']}/stop")
        err.print(f"Stopped. You can resume it at {client.url}/c/{conversation['id']}")
        raise typer.Exit(130) from None

    if as_json:
        print_json(task)
    else:
        _print_answer(task)
        print_cards(task["cards"])
        _print_artifacts(task, f"{client.url}/c/{conversation['id']}")
    if task["status"] != "completed":
        err.print(printable(task["error"] or f"The task is {task['status']}."), style="red")
        err.print(f"You can go on with it at {client.url}/c/{conversation['id']}")
        raise typer.Exit(1)


def _see_through(client: Client, sent: Any, *, quiet: bool) -> Any:
    """Follows the task until it ends, or waits for an approval that nobody here can give."""
    path, follower = f"/api/tasks/{sent['task_id']}", Follower(client, sent["events_url"])
    while True:
        _watch(follower.until_done(), quiet=quiet)
        task = client.call("GET", path)
        if task["status"] == "waiting" and sys.stdin.isatty():
            call = task["approvals"][0]
            args = json.dumps(call["args"], ensure_ascii=False)
            question = printable(f"{call['reason']}\nRun {call['name']} {args}?".strip())
            decision = {"approve": typer.confirm(question, err=True)}
            client.call("POST", f"{path}/approvals/{call['call_id']}", json=decision)
        elif task["status"] not in ("queued", "running"):
            return task


def _watch(events: Iterable[Heard], *, quiet: bool) -> None:
    """Shows the draft as it streams. Its marks aren't checked yet, so it doesn't stay."""
    if quiet or not out.is_terminal:
        _echo(events, quiet=quiet)
        return
    draft = ""
    with Live(Spinner("dots", "Thinking"), console=out, transient=True) as live:
        for kind, data in events:
            if kind == "delta":
                draft += printable(data["text"])
                lines = Text(draft).wrap(out, out.width)
                live.update(Text("\n").join(lines[-(out.height - 2) :]))
            elif kind in ("reset", "tool_start"):
                draft = ""
                live.update(Spinner("dots", Text(printable(data.get("name", "Trying again")))))
            elif kind == "tool_log":
                live.update(Spinner("dots", Text(printable(data["text"]).strip()[-200:])))


def _echo(events: Iterable[Heard], *, quiet: bool) -> None:
    """A pipe can't take text back, so it gets only the checked answer; the draft goes aside."""
    drafted = False
    for kind, data in events:
        if kind == "delta" and not quiet:
            err.print(printable(data["text"]), end="", style="dim")
            drafted = True
        elif kind in ("reset", "tool_start", "done") and drafted:
            err.print()
            drafted = False


def _print_answer(task: Any) -> None:
    if task["answer"]:
        out.print(printable(task["answer"]))
    if task["citations"]:
        out.print("\nSources", style="bold")
    for citation in task["citations"]:
        page = f", page {citation['page']}" if citation["page"] else ""
        web = " (web)" if citation["kind"] == "web" else ""
        name = citation["title"] or citation["path"]
        out.print(printable(f"[{citation['n']}] {name}{page}{web}"), style="cyan")
        out.print(printable(f"    {' '.join(citation['quote'].split())}"), style="dim")


def _print_artifacts(task: Any, conversation_url: str) -> None:
    if task["artifacts"]:
        out.print(f"\nFiles, at {conversation_url}", style="bold")
    for path in dict.fromkeys(artifact["path"] for artifact in task["artifacts"]):
        out.print(printable(path), style="cyan")
