"""Measures search in a large collection, through the public API, on synthetic text and vectors.

    python -m benchmarks.retrieval.scale [--chunks 10000 100000] [--width 384]

A scripted embedder answers at once, so a search's time holds the round trip to it but no model.
"""

import argparse
import base64
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median, quantiles

import numpy as np
import psutil

from benchmarks.retrieval.remote import RemoteCollection
from tests.support.provider import Provider
from tests.support.stack import Stack

CHUNKS_A_DOCUMENT = 50
WORDS_A_CHUNK = 150
VOCABULARY = 50_000
SEARCHES = 300
MB = 1 << 20


class Prose:
    """Made-up words with the frequencies of real ones (Zipf's law)."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        letters = np.array(list("etaoinshrdlucmfwypvbg"))
        lengths = self._random.integers(3, 9, VOCABULARY)
        self._words = np.array(["".join(self._random.choice(letters, n)) for n in lengths])
        shares = 1 / np.arange(1, VOCABULARY + 1)
        self._cumulative = np.cumsum(shares / shares.sum())

    def words(self, count: int) -> str:
        picks = np.searchsorted(self._cumulative[:-1], self._random.random(count))
        return " ".join(self._words[picks].tolist())

    def document(self) -> str:
        sections = range(CHUNKS_A_DOCUMENT)
        return "\n\n".join(f"## {self.words(3)}\n\n{self.words(WORDS_A_CHUNK)}." for _ in sections)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chunks", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--width", type=int, default=384)
    options = parser.parse_args()
    with Provider(record=False) as provider:
        provider.script(lambda request: _vectors(request.body, options.width), route="embeddings")
        for chunks in options.chunks:
            with Stack(provider.url) as stack:
                _measure(stack, chunks)


def _measure(stack: Stack, chunks: int) -> None:
    prose = Prose()
    collection = RemoteCollection(stack.client(), "scale")
    files = [(f"{n}.md", prose.document()) for n in range(chunks // CHUNKS_A_DOCUMENT)]
    seconds = collection.ingest(files)
    print(f"\n{collection.chunk_count():,} chunks, ingested in {seconds:.0f} s", flush=True)

    stack.stop()
    stack.start()
    with _peak_memory(stack.part("web")) as peak:
        cold = _timed_search(collection, prose)
        idle = _cpu_seconds(stack)
        warm = [_timed_search(collection, prose) for _ in range(SEARCHES)]
        cpu = (_cpu_seconds(stack) - idle) / SEARCHES
        hundred = [_timed_search(collection, prose, k=100) for _ in range(SEARCHES // 3)]
    print(f"First search after a restart: {cold:.0f} ms")
    for k, times in ((10, warm), (100, hundred)):
        print(
            f"Warm, k={k}: median {median(times):.0f} ms, p95 {quantiles(times, n=20)[-1]:.0f} ms"
        )
    print(f"Processor time of a warm search, with the emulator's: {cpu * 1000:.0f} ms")
    print(f"Peak memory of the process that searches: {max(peak) / MB:.0f} MB")

    before = _index_files(stack)
    collection.ingest([("one-more.md", prose.document())])
    written = sum(size for key, size in _index_files(stack).items() if key not in before)
    print(f"One more document wrote {written / MB:.2f} MB", end=" ")
    print(f"to an index of {sum(before.values()) / MB:.0f} MB")
    print(f"First search after that: {_timed_search(collection, prose):.0f} ms", flush=True)


def _timed_search(collection: RemoteCollection, prose: Prose, k: int = 10) -> float:
    query = prose.words(8)
    began = time.perf_counter()
    assert len(collection.search(query, k)) == k
    return (time.perf_counter() - began) * 1000


def _cpu_seconds(stack: Stack) -> float:
    return sum(sum(stack.part(name).cpu_times()[:2]) for name in ("web", "emulator"))


def _index_files(stack: Stack) -> dict[str, int]:
    listing = stack.aws("s3").get_paginator("list_objects_v2")
    pages = listing.paginate(Bucket="stepwell", Prefix="indexes/")
    return {entry["Key"]: entry["Size"] for page in pages for entry in page["Contents"]}


@contextmanager
def _peak_memory(process: psutil.Process) -> Iterator[list[int]]:
    """Samples resident memory, which counts the pages of mapped segments too."""
    samples, done = [], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def _vectors(body: dict, width: int) -> dict:
    def vector(text: str) -> str | list[float]:
        values = np.random.default_rng(zlib.crc32(text.encode())).standard_normal(width, np.float32)
        as_base64 = body.get("encoding_format") == "base64"
        return base64.b64encode(values.tobytes()).decode() if as_base64 else values.tolist()

    data = [{"index": n, "embedding": vector(text)} for n, text in enumerate(body["input"])]
    return {"object": "list", "model": body["model"], "data": data}


if __name__ == "__main__":
    main()
