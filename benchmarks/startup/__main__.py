"""How long `stepwell up` takes to be ready, and the memory that it idles in.

    python -m benchmarks.startup [--starts 5] [--items 50000] [--objects 5000]

The instance answers one question about one document before its memory is read, so that every
function has its worker. Models are scripted: downloads and the model host aren't measured.
"""

import argparse
import os
import platform
import statistics
import time
from contextlib import suppress

import httpx2

from tests.support.provider import Provider
from tests.support.stack import Stack, wait_until

MB = 1e6


def seconds_to_healthy(stack):
    def is_healthy():
        assert stack.process.poll() is None, stack.output
        with suppress(httpx2.TransportError):
            return client.get("/api/health").status_code == 200

    client = stack.client("")
    began = time.perf_counter()
    stack.launch()
    wait_until(is_healthy)
    took = time.perf_counter() - began
    stack.wait_until_ready()
    return took


def use_every_function(stack):
    # A file that is already there wouldn't wake the ingest function.
    document = stack.folder / f"boiler-{stack.process.pid}.md"
    document.write_text("# Boiler\n\nThe boiler is serviced every March.\n")
    for command in (["add", document], ["ask", "When is the boiler serviced?"]):
        result = stack.cli(*command, "--collection", "house")
        assert result.returncode == 0, result.stderr


def fill(stack, items, objects):
    """Items of 500 bytes, a hundred to a partition, and objects of 10 KB."""
    table, s3 = stack.aws("dynamodb"), stack.aws("s3")
    for first in range(0, items, 100):
        keys = [{"pk": {"S": f"filler#{first}"}, "sk": {"S": str(n)}} for n in range(100)]
        filled = [key | {"body": {"S": "x" * 500}} for key in keys[: items - first]]
        table.transact_write_items(
            TransactItems=[{"Put": {"TableName": "stepwell", "Item": item}} for item in filled]
        )
    for n in range(objects):
        s3.put_object(Bucket="stepwell", Key=f"filler/{n}/content", Body=bytes(10_000))


def resident_bytes(stack):
    """By part. Pages that processes share are counted once for each, so the sum errs high."""
    names = {stack.part(module).pid: module for module in ("emulator", "web", "modelhost")}
    for function in ("task", "ingest", "tick"):
        names |= dict.fromkeys(stack.worker_pids(function), function)
    totals = {}
    for process in stack.processes():
        name = names.get(process.pid, "supervisor")
        totals[name] = totals.get(name, 0) + process.memory_info().rss
    return totals


def measure(stack, title, starts):
    times = []
    for _ in range(starts):
        stack.stop()
        times.append(seconds_to_healthy(stack))
    use_every_function(stack)
    # A burst leaves spare workers, which the emulator ends after a few idle minutes.
    functions = ("task", "ingest", "tick")
    wait_until(lambda: all(len(stack.worker_pids(name)) == 1 for name in functions), timeout=600)
    memory = resident_bytes(stack)
    host = memory.pop("modelhost")
    parts = ", ".join(f"{name} {size / MB:.0f}" for name, size in memory.items())
    print(f"{title}: ready in {statistics.median(times):.1f} s (slowest {max(times):.1f} s)")
    print(f"  idle in {sum(memory.values()) / MB:.0f} MB ({parts})")
    print(f"  and the model host, with no model loaded, in {host / MB:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--starts", type=int, default=5)
    parser.add_argument("--items", type=int, default=50_000)
    parser.add_argument("--objects", type=int, default=5_000)
    options = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with Provider(record=False) as provider, Stack(provider.url) as stack:
        measure(stack, "New", options.starts)
        fill(stack, options.items, options.objects)
        measure(stack, f"{options.items:,} items, {options.objects:,} objects", options.starts)


if __name__ == "__main__":
    main()
