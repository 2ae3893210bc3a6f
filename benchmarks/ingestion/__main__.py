"""Ingestion at its extremes: one small file, a 1,000-page PDF and a 5,000-file archive.

    python -m benchmarks.ingestion [--pages 1000] [--files 5000]

The embedder is scripted, so this times Stepwell's own work. `benchmarks.retrieval.quality
--timing` compares ingestion with a real embedder to embedding alone.
"""

import argparse
import io
import json
import random
import statistics
import time
import zipfile
from contextlib import suppress

import psutil
from reportlab.pdfgen.canvas import Canvas

from tests.support.provider import Provider
from tests.support.stack import Stack, wait_until

CHANCE = random.Random(0)
WORDS = ["".join(CHANCE.choices("aeioubdklmnprst", k=CHANCE.randint(2, 9))) for _ in range(5000)]


def sentence():
    return " ".join(CHANCE.choices(WORDS, k=12)).capitalize() + "."


def book(pages):
    file = io.BytesIO()
    canvas = Canvas(file)
    for number in range(1, pages + 1):
        for line in range(40):
            text = f"The mark is item{number}x." if line == 20 else sentence()
            canvas.drawString(60, 740 - 16 * line, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def archive(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for number in range(1, files + 1):
            text = " ".join(sentence() for _ in range(16))
            zipped.writestr(f"{number // 100}/{number}.md", f"# Item{number}x\n\n{text}")
    return file.getvalue()


def cpu_seconds(stack):
    """Of every process, and of the workers that have ended."""
    total = 0
    for process in stack.processes():
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def longest_history(stack):
    steps = stack.aws("stepfunctions")
    machines = steps.list_state_machines()["stateMachines"]
    [machine] = [each["stateMachineArn"] for each in machines if "ingest" in each["name"].lower()]
    pages = steps.get_paginator("get_execution_history").paginate
    return max(
        sum(len(page["events"]) for page in pages(executionArn=each["executionArn"]))
        for each in steps.list_executions(stateMachineArn=machine)["executions"]
    )


def small_file(stack):
    client = stack.client()
    url = f"/api/collections/{client.post('/api/collections', json={'name': 'notes'}).json()['id']}"
    times = []
    for number in range(11):
        began = time.monotonic()
        client.post(f"{url}/documents", files={"file": (f"{number}.md", sentence())})
        wait_until(lambda: not client.get(url).json()["counts"]["indexing"])
        times.append(time.monotonic() - began)
        time.sleep(0.5)
    assert client.get(url).json()["counts"]["ready"] == len(times)
    print(f"One small file: {times[0]:.1f} s cold, {statistics.median(times[1:]):.2f} s warm")


def large_file(stack, name, content, last):
    (stack.folder / name).write_bytes(content)
    began, cpu = time.monotonic(), cpu_seconds(stack)
    added = stack.cli("add", name, "--collection", name, "--json", timeout=3600)
    seconds, cpu = time.monotonic() - began, cpu_seconds(stack) - cpu
    assert added.returncode == 0, added.stdout[:2000] + added.stderr
    result, query = json.loads(added.stdout), {"query": f"item{last}x"}
    hits = stack.client().post(f"/api/collections/{result['collection_id']}/search", json=query)
    assert any(query["query"] in hit["text"].lower() for hit in hits.json()["items"])
    print(
        f"{name}: {len(content) / 1e6:.1f} MB, {result['ready']:,} documents, "
        f"{sum(each['chunks'] for each in result['items']):,} chunks, "
        f"{seconds:.0f} s, {cpu:.0f} s of CPU",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--files", type=int, default=5000)
    options = parser.parse_args()
    with Provider(record=False) as provider, Stack(provider.url) as stack:
        small_file(stack)
        large_file(stack, "notes.zip", archive(options.files), options.files)
        large_file(stack, "book.pdf", book(options.pages), options.pages)
        print(f"Longest history of an execution: {longest_history(stack):,} events")


if __name__ == "__main__":
    main()
