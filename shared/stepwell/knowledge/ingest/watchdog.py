"""Ends a worker that a file has hung, so that a hang is handled as any other crash is."""

import faulthandler
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

STDERR = 2


@dataclass(frozen=True)
class Watchdog:
    """A parser can't be interrupted, and may never release the interpreter's lock.

    `faulthandler` keeps its timer in a C thread. It logs where the process was, and ends it.
    """

    seconds: float = 120
    seconds_per_megabyte: float = 20
    longest: float = 780

    @contextmanager
    def watching(self, size: int) -> Iterator[None]:
        self.wind(size)
        try:
            yield
        finally:
            self.rest()

    def wind(self, size: int) -> None:
        patience = min(self.seconds + self.seconds_per_megabyte * size / 2**20, self.longest)
        faulthandler.dump_traceback_later(patience, exit=True, file=STDERR)

    def rest(self) -> None:
        faulthandler.cancel_dump_traceback_later()
