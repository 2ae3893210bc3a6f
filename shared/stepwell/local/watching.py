"""Waits for parts to be ready, and restarts those that die."""

import time
from collections.abc import Callable, Sequence
from typing import NoReturn

from stepwell.errors import Unavailable
from stepwell.local import logs
from stepwell.local.parts import Part

START_SECONDS = 300
# A part that dies this often isn't going to mend itself.
MOST_DEATHS = 5
WITHIN_SECONDS = 120


def wait_for(part: Part) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not part.is_ready():
        if ending := part.ending():
            raise _failure(part, f"stopped while starting ({ending})")
        if time.monotonic() > deadline:
            raise _failure(part, f"wasn't ready after {START_SECONDS} seconds")
        time.sleep(0.05)


def keep_running(parts: Sequence[Part], report: Callable[[str], None]) -> NoReturn:
    deaths: dict[Part, list[float]] = {part: [] for part in parts}
    while True:
        time.sleep(0.2)
        for part in parts:
            if ending := part.ending():
                now = time.monotonic()
                deaths[part] = [*(at for at in deaths[part] if now - at < WITHIN_SECONDS), now]
                if len(deaths[part]) >= MOST_DEATHS:
                    raise _failure(part, f"keeps stopping ({ending})")
                report(f"The {part.title} stopped ({ending}). Restarting it. See {part.log}")
                part.stop()
                part.start()


def _failure(part: Part, what: str) -> Unavailable:
    part.stop()
    return Unavailable(f"The {part.title} {what}: {logs.last_line(part.log)}\nSee {part.log}")
