"""`stepwell add`: uploads files and folders, and waits until they can be searched."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import httpx2
import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from stepwell.cli.client import AsJson, Client, err, out, print_json, printable, raise_for_problem
from stepwell.cli.collections import matching_collection
from stepwell.cli.gathering import LocalFile, gather
from stepwell.errors import StepwellError, Unavailable

REQUEST_BYTES = 3_800_000
REQUEST_FILES = 200
RECONNECT_SECONDS = 60
"""How long the wait outlasts a server that has gone. Indexing itself survives a restart."""
RECHECK_SECONDS = 15


@dataclass
class _Sent:
    ids: set[str] = field(default_factory=set)
    unchanged: int = 0
    refused: list[dict[str, str | None]] = field(default_factory=list)

    def took(self, documents: Sequence[Any]) -> None:
        self.ids |= {document["id"] for document in documents}
        self.unchanged += sum(document["status"] == "ready" for document in documents)

    def refuse(self, file: LocalFile, error: str) -> None:
        self.refused.append({"id": None, "path": file.path, "status": "failed", "error": error})


def add(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders and archives.")],
    collection: Annotated[str, typer.Option("--collection", "-c", help="Made if it is new.")],
    as_json: AsJson = False,
) -> None:
    """Add files and folders to a collection, and wait until they can be searched."""
    files = gather(paths)
    client = Client()
    collection_id = matching_collection(client, collection)
    if collection_id is None:
        collection_id = client.call("POST", "/api/collections", json={"name": collection})["id"]
    url = f"/api/collections/{collection_id}"

    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, TimeElapsedColumn(), console=err, disable=not err.is_terminal) as bars:
        sent = _send(client, url, files, bars)
        documents = [*_wait(client, url, sent, bars), *sent.refused]

    failed = [document for document in documents if document["status"] == "failed"]
    ready = len(documents) - len(failed)
    if as_json:
        totals = {"ready": ready, "unchanged": sent.unchanged, "failed": len(failed)}
        print_json({"collection_id": collection_id, **totals, "items": documents})
    else:
        for document in failed:
            err.print(printable(f"{document['path']}: {document['error']}"))
        unchanged = f" ({sent.unchanged:,} unchanged)" if sent.unchanged else ""
        out.print(printable(f"{collection}: {ready:,} ready{unchanged}, {len(failed):,} failed."))
    if failed:
        raise typer.Exit(1)


def _send(client: Client, url: str, files: Sequence[LocalFile], bars: Progress) -> _Sent:
    sent = _Sent()
    large: list[LocalFile] = []
    bar = bars.add_task("Uploading", total=len(files))
    for batch in _batches(files, sent, large):
        parts = [("file", (file.path, content)) for file, content in batch]
        sent.took(client.call("POST", f"{url}/documents", files=parts)["items"])
        bars.advance(bar, len(batch))
    for file in large:
        try:
            sent.took([_send_large(client, url, file)])
        except Unavailable:
            raise
        except (StepwellError, OSError) as error:
            sent.refuse(file, str(error))
        bars.advance(bar)
    bars.update(bar, completed=len(files))
    return sent


def _batches(
    files: Sequence[LocalFile], sent: _Sent, large: list[LocalFile]
) -> Iterator[list[tuple[LocalFile, bytes]]]:
    """Small files with their bytes, a request at a time. The others are put aside in `large`."""
    batch: list[tuple[LocalFile, bytes]] = []
    for file in files:
        try:
            if file.source.stat().st_size > REQUEST_BYTES:
                large.append(file)
                continue
            content = file.source.read_bytes()
        except OSError as error:
            sent.refuse(file, f"The file can't be opened ({error.strerror}).")
            continue
        size = len(content) + sum(len(each) for _, each in batch)
        if len(batch) == REQUEST_FILES or size > REQUEST_BYTES:
            yield batch
            batch = []
        batch.append((file, content))
    if batch:
        yield batch


def _send_large(client: Client, url: str, file: LocalFile) -> Any:
    about = {"path": file.path, "size": file.source.stat().st_size}
    upload = client.call("POST", f"{url}/uploads", json=about)
    with file.source.open("rb") as content:
        try:
            # Not through `client`: the URL is its own credential, and S3 must not see our key.
            raise_for_problem(httpx2.put(upload["url"], content=content, timeout=300))
        except httpx2.TransportError as error:
            raise StepwellError("The upload to file storage broke off. Add it again.") from error
    return client.call("POST", f"{url}/uploads/{upload['id']}/complete")


def _wait(client: Client, url: str, sent: _Sent, bars: Progress) -> list[Any]:
    """The documents that were sent, and their archives' members, once none is indexing."""
    bar = bars.add_task("Indexing ", total=len(sent.ids))
    heard = listed = time.monotonic()
    pause = 0.1
    while True:
        try:
            indexing = client.call("GET", url)["counts"]["indexing"]
            # Counting is cheap, but others may be adding too, so the list is read now and then.
            if not indexing or time.monotonic() > listed + RECHECK_SECONDS:
                if (documents := _settled(client, url, sent, indexing)) is not None:
                    bars.update(bar, total=len(documents), completed=len(documents))
                    return documents
                listed = time.monotonic()
            total = max(indexing, int(bars.tasks[bar].total or 0))
            bars.update(bar, total=total, completed=total - indexing)
            heard = time.monotonic()
        except Unavailable:
            if time.monotonic() > heard + RECONNECT_SECONDS:
                raise
        time.sleep(pause := min(pause * 1.2, 1))


def _settled(client: Client, url: str, sent: _Sent, indexing: int) -> list[Any] | None:
    def is_ours(document: Any) -> bool:
        return document["id"] in sent.ids or document["archive_id"] in sent.ids

    if indexing:
        first = client.call("GET", f"{url}/documents", params={"status": "indexing", "limit": 1})
        if any(map(is_ours, first["items"])):
            return None
    documents = list(filter(is_ours, client.every(f"{url}/documents", limit="1000")))
    return None if any(each["status"] == "indexing" for each in documents) else documents
