"""Kills the whole stack halfway through a review, and checks what it reads after a restart.

    python -m benchmarks.retrieval.review [--documents 300]

The stack is real. The model is scripted, and counts how often it is shown each document.
"""

import argparse
import json
import re
import sys
import threading
import time
from collections import Counter

from tests.support.provider import Call, Provider, Request, Say
from tests.support.stack import Stack, wait_until

ASKED = {"question": "Does it renew automatically?", "fields": ["notice"]}
RENEWS = "This agreement renews automatically for a further year."
ENDS = "This agreement ends on its last day."
PATH = r"contract-\d+\.md"
UPLOAD = 100
PATIENCE_SECONDS = 1800


def contracts(count: int) -> dict[str, str]:
    return {
        f"contract-{n:04}.md": f"# Supply agreement {n}\n\n{ENDS if n % 3 else RENEWS}\n\n"
        f"Either party may give {10 + n % 80} days of notice."
        for n in range(count)
    }


class Model:
    """Pages through the table as the agent, and reads each document as the reviewer."""

    def __init__(self) -> None:
        self.reads: list[str] = []
        self.pages: dict[int, str] = {}
        self.running = threading.Event()
        self.running.set()

    def __call__(self, request: Request) -> Say | str | None:
        if request.role == "chat":
            return self._act(request)
        return self._read(request) if "Document: " in request.question else None

    def _read(self, request: Request) -> Say:
        self.running.wait(PATIENCE_SECONDS)
        self.reads.append(re.search(PATH, request.question)[0])
        clause = RENEWS if RENEWS in request.question else ENDS
        notice = re.search(r"Either party may give (\d+ days) of notice\.", request.question)
        findings = [
            {"field": "answer", "value": "yes" if clause == RENEWS else "no", "quote": clause},
            {"field": "notice", "value": notice[1], "quote": notice[0]},
        ]
        return Say(json.dumps({"findings": findings}), first_token=0.2)

    def _act(self, request: Request) -> Say | str:
        if request.messages[-1]["role"] != "tool":
            return Say(calls=[Call("review_documents", ASKED)])
        page = self.pages[request.round] = request.messages[-1]["content"]
        if more := re.search(r"start=(\d+)", page):
            return Say(calls=[Call("review_documents", ASKED | {"start": int(more[1])})])
        renewing = re.findall(rf"({PATH}) \| yes (\[\d+\])", "".join(self.pages.values()))
        return "\n".join(f"- {path} renews automatically {mark}" for path, mark in renewing)


def ingest(client, files: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The new collection's id, and its documents' paths by id."""
    collection = client.post("/api/collections", json={"name": "contracts"}).json()["id"]
    parts = [("file", (path, text.encode())) for path, text in files.items()]
    paths = {}
    for start in range(0, len(parts), UPLOAD):
        url = f"/api/collections/{collection}/documents"
        sent = client.post(url, files=parts[start : start + UPLOAD]).raise_for_status()
        paths |= {document["id"]: document["path"] for document in sent.json()["items"]}
    poll(client, f"/api/collections/{collection}", lambda c: c["counts"]["ready"] == len(files))
    return collection, paths


def poll(client, path: str, is_ready) -> dict:
    def look() -> dict | None:
        time.sleep(0.5)
        body = client.get(path).json()
        return body if is_ready(body) else None

    return wait_until(look, PATIENCE_SECONDS, path)


def recorded_ids(stack: Stack, collection: str) -> list[str]:
    pages = stack.aws("dynamodb").get_paginator("query")
    found = pages.paginate(
        TableName="stepwell",
        KeyConditionExpression="pk = :pk AND begins_with(sk, :sk)",
        ExpressionAttributeValues={
            ":pk": {"S": f"collection#{collection}"},
            ":sk": {"S": "derived#"},
        },
    )
    return [item["sk"]["S"].split("#")[1] for page in found for item in page["Items"]]


def run(count: int) -> dict[str, tuple[int, bool]]:
    """Each figure, and whether it is as it must be."""
    files, model = contracts(count), Model()
    with Provider(model, record=False) as provider, Stack(provider.url) as stack:
        client = stack.client()
        client.put("/api/retrieval", json={"review_approval_tokens": 10**9}).raise_for_status()
        collection, paths = ingest(client, files)
        talk = client.post("/api/conversations", json={"collections": [collection]}).json()["id"]
        question = {"content": "Which of these contracts renew automatically?"}
        task_id = client.post(f"/api/conversations/{talk}/messages", json=question).json()[
            "task_id"
        ]

        wait_until(lambda: len(model.reads) >= count // 2, PATIENCE_SECONDS, "half the reads")
        stack.kill()
        model.running.clear()  # So that what survived is seen before anything is added to it.
        stack.start()
        recorded = [paths[id_] for id_ in recorded_ids(stack, collection)]
        model.running.set()
        ended = ("completed", "failed", "waiting")
        task = poll(stack.client(), f"/api/tasks/{task_id}", lambda t: t["status"] in ended)

    reads = Counter(model.reads)
    rows = re.findall(rf"\| ({PATH}) \| (?:yes|no) \[", "".join(model.pages.values()))
    again = sum(reads[path] > 1 for path in recorded)
    cited = {each["path"] for each in task["citations"] if each["quote"] == RENEWS}
    renewing = {path for path, text in files.items() if RENEWS in text}
    return {
        "Recorded when killed": (len(recorded), 0 < len(recorded) < count),
        "Recorded, and read again": (again, not again),
        "In flight, and read again": (reads.total() - len(reads) - again, True),
        "Rows in the table": (len(rows), sorted(rows) == list(files)),
        "Renewing contracts cited in the answer": (len(cited), cited == renewing),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=300)
    figures = run(parser.parse_args().documents)
    for name, (figure, sound) in figures.items():
        print(f"{name}: {figure}{'' if sound else '  WRONG'}")
    sys.exit(not all(sound for _, sound in figures.values()))


if __name__ == "__main__":
    main()
