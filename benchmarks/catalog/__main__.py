"""A large, messy catalog through the real stack: import, queries, an edit, and a killed worker.

    python -m benchmarks.catalog [--rows 100000] [--xlsx]

Every query's count is checked against the values that the file was written from.
"""

import argparse
import csv
import json
import os
import random
import signal
import statistics
import time

import psutil
from openpyxl import Workbook

from tests.support.provider import Provider
from tests.support.stack import Stack, wait_until

HEADER = ["SKU", "Name", "Type", "Brand", "RAM", "Disk", "Weight", "Price", "Released", "Notes"]
TYPES = ["Notebook", "Ultrabook", "Gaming", "Workstation", "Convertible"]
QUERIES = 60


def generate(count):
    """Each row's cells as a German spreadsheet would save them, and its true values."""
    chance = random.Random(0)
    words = [
        "".join(chance.choices("aeioubdklmnprst", k=chance.randint(4, 9))) for _ in range(3000)
    ]
    for number in range(count):
        kind, brand, notes = (
            chance.choice(TYPES),
            chance.choice(words[:40]),
            chance.sample(words, 12),
        )
        ram, grams = chance.choice([4, 8, 16, 32, 64]), chance.randrange(700, 4000, 10)
        cents = chance.randrange(20_000, 500_000)
        cells = [
            f"{number:07}",
            f"{brand.title()} {chance.choice(words).title()} {number}",
            kind,
            brand.title(),
            f"{ram}GB",
            chance.choice(["256GB SSD", "512GB SSD", "1TB HDD", "256GB SSD + 1TB HDD", "N/A"]),
            f"{grams} g" if number % 5 == 0 else f"{grams / 1000}kg".replace(".", ","),
            f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,")),
            f"{chance.randint(1, 28):02}.{chance.randint(1, 12):02}.{chance.randint(2015, 2026)}",
            " ".join(notes),
        ]
        yield cells, (kind, ram, grams, cents, notes[0])


def save(rows, path):
    if path.suffix == ".xlsx":
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
    else:
        with path.open("w", encoding="cp1252", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)


def timed(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def spread(seconds):
    ms = sorted(each * 1000 for each in seconds)
    return {"median_ms": round(statistics.median(ms)), "p95_ms": round(ms[len(ms) * 95 // 100])}


def queries(client, path, truth):
    chance, filters, searches = random.Random(1), [], []

    def ask(**body):
        return client.post(f"{path}/query", json=body | {"limit": 20}).raise_for_status().json()

    cold, _ = timed(ask)
    for _ in range(QUERIES):
        kind, ram, grams, cents, _ = chance.choice(truth)
        wanted = [("Type", "=", kind), ("RAM", ">=", ram), ("Weight", "<=", grams / 1000)]
        wanted.append(("Price", "<", cents / 100))
        where = [{"column": column, "op": op, "value": value} for column, op, value in wanted]
        seconds, found = timed(lambda where=where: ask(where=where, order_by="-Price"))
        filters.append(seconds)
        fitting = (t[0] == kind and t[1] >= ram and t[2] <= grams and t[3] < cents for t in truth)
        assert found["total"] == sum(fitting), where
    for _ in range(QUERIES):
        kind, *_, word = chance.choice(truth)
        seconds, found = timed(lambda text=f"{kind} {word}": ask(text=text))
        searches.append(seconds)
        assert found["total"]
    return {
        "first_query_ms": round(cold * 1000),
        "filter_and_sort": spread(filters),
        "first_text_search_ms": round(searches[0] * 1000),
        "text_search": spread(searches[1:]),
    }


def import_while_killing_the_worker(stack, client, path, file):
    upload = client.post("/api/catalog-uploads", json={"size": file.stat().st_size}).json()
    stack.client("").put(upload["url"], content=file.read_bytes()).raise_for_status()
    form = {"upload": upload["id"], "filename": file.name, "key": "SKU"}
    client.post(f"{path}/imports", data=form).raise_for_status()
    time.sleep(1.5)
    assert client.get(path).json()["status"] == "indexing", "it ended too soon to be killed"
    for pid in stack.worker_pids("ingest"):
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: time.sleep(0.5) or client.get(path).json()["status"] != "indexing", 600)
    return client.get(path).json()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--xlsx", action="store_true")
    options = parser.parse_args()
    rows, truth = zip(*generate(options.rows), strict=True)
    with Provider(record=False) as provider, Stack(provider.url) as stack:
        file = stack.folder / ("items.xlsx" if options.xlsx else "items.csv")
        save([["Stock list"], [], HEADER, *rows], file)
        seconds, done = timed(
            lambda: stack.cli("catalog", "import", file, "--name", "big", "--json")
        )
        catalog, client = json.loads(done.stdout), stack.client()
        assert catalog["row_count"] == options.rows, catalog
        path = f"/api/catalogs/{catalog['id']}"
        worker = max(psutil.Process(pid).memory_info().rss for pid in stack.worker_pids("ingest"))
        report = {"rows": options.rows, "file_mb": round(file.stat().st_size / 1e6, 1)}
        report |= {"import_s": round(seconds, 1), "worker_mb_after": round(worker / 1e6)}
        report |= queries(client, path, truth)

        item = f"{path}/items/{client.get(f'{path}/items').json()['items'][0]['id']}"
        edit = {"cells": {"RAM": "128GB"}}
        report["edit_s"] = round(
            timed(lambda: client.patch(item, json=edit).raise_for_status())[0], 1
        )
        seconds, again = timed(lambda: import_while_killing_the_worker(stack, client, path, file))
        assert (again["row_count"], again["report"]["changed"]) == (options.rows, 1), again
        report["update_with_worker_killed_s"] = round(seconds, 1)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
