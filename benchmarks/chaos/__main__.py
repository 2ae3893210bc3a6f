"""Tasks under SIGKILL and a failing provider: python -m benchmarks.chaos

Each task looks something up, makes a payment that must never be repeated, and answers. The
exit code is 1 if any task is lost, stuck or wrong, or any payment is made twice.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2

from benchmarks.rig import lines, rigged
from tests.support import viewer
from tests.support.harness import shown_text
from tests.support.provider import Call, Fail, Provider, Say
from tests.support.stack import Stack

STUCK_SECONDS = 300
DICE = random.Random(7)
tally = Counter()


def words_of(name, number):
    return f"Round {number} of {name} has these words in it."


def flaky(request):
    name, roll = request.question, DICE.random()
    tally["model calls"] += 1
    if roll < 0.05:
        tally["429s"] += 1
        return Fail(429, retry_after=0.2)
    if roll < 0.10:
        tally["500s"] += 1
        return Fail(500)
    tally["cut streams"] += roll < 0.15
    calls = [Call(tool, {"what": name}) for tool in ("look", "pay")][request.round :][:1]
    text = words_of(name, request.round + 1)
    return Say(text, calls=calls, first_token=0.1, rate=50, cut_after=4 if roll < 0.15 else None)


def insist(attempt):
    """Tries until the stack is back, as a client would."""
    gives_up = time.monotonic() + STUCK_SECONDS
    while time.monotonic() < gives_up:
        with suppress(httpx2.HTTPError):
            if result := attempt():
                return result
        time.sleep(0.3)
    return None


def see_through(client, name):
    """Sends one message, follows its task to the end, and says how that went."""

    def post(path, **request):
        return insist(lambda: client.post(path, **request).raise_for_status().json())

    path = f"/api/conversations/{post('/api/conversations', json={})['id']}/messages"
    sent = post(path, json={"content": name}, headers={"Idempotency-Key": name})
    seen = []

    def follow():
        for event in viewer.events(client, sent, after=len(seen)):
            seen.append(event)
        return seen and seen[-1][1] == "done"

    if not insist(follow):
        return "lost or stuck"
    if seen[-1][2]["status"] != "completed":
        return f"failed: {seen[-1][2]['error']}"
    stored = insist(lambda: list(viewer.events(client, sent)))
    messages = insist(lambda: client.get(path).raise_for_status().json()["items"])
    results = [data for _, kind, data in seen if kind == "tool_end"]
    right = (
        stored == seen
        and [n for n, _, _ in seen] == list(range(1, len(seen) + 1))
        and shown_text(seen) == {n: words_of(name, n) for n in (1, 2, 3)}
        and [message["content"] for message in messages] == [name, words_of(name, 3)]
        and len(results) == 2
    )
    if not right:
        return "wrong"
    return "paid" if results[1]["ok"] else "outcome unknown"


def wreak_havoc(stack, finished):
    """Paced by the work done, so that a slow machine gets as many kills as a fast one."""
    due = 0
    while not finished.wait(DICE.uniform(0, 0.6)):
        if tally["model calls"] < due:
            continue
        due = tally["model calls"] + DICE.randint(6, 24)
        if DICE.random() < 0.12:
            stack.kill()
            stack.start()
            tally["stack kills"] += 1
        elif workers := stack.worker_pids("task"):
            with suppress(ProcessLookupError):
                os.kill(DICE.choice(workers), signal.SIGKILL)
                tally["worker kills"] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=200)
    parser.add_argument("--at-once", type=int, default=5)
    options = parser.parse_args()
    names, finished = [f"task-{n}" for n in range(options.tasks)], threading.Event()
    began = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        Provider(flaky, record=False) as provider,
        Stack(provider.url, env=rigged(folder)) as stack,
        ThreadPoolExecutor(options.at_once + 1) as pool,
    ):
        client, havoc = stack.client(), pool.submit(wreak_havoc, stack, finished)
        try:
            outcomes = list(pool.map(lambda name: see_through(client, name), names))
        finally:
            finished.set()
        havoc.result()
        payments = Counter(lines(folder, "payments"))

    doubled = sum(count > 1 for count in payments.values())
    unmade = sum(o == "paid" and not payments[n] for n, o in zip(names, outcomes, strict=True))
    print(f"{len(names)} tasks in {time.monotonic() - began:.0f} s, under {dict(tally)}")
    print(f"outcomes: {dict(Counter(outcomes))}")
    print(f"payments doubled: {doubled}; reported but never made: {unmade}")
    sys.exit(1 if doubled or unmade or set(outcomes) - {"paid", "outcome unknown"} else 0)


main()
