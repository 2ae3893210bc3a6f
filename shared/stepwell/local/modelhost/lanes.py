"""Shares the cores between requests, so that a question never queues behind an upload."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Lane:
    """A thread for each core, at which requests take turns, an item at a time."""

    def __init__(self) -> None:
        self._width = cores()
        self._threads = ThreadPoolExecutor(self._width)

    async def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        loop = asyncio.get_running_loop()
        waiting = enumerate(items)
        results: dict[int, Result] = {}

        async def take_turns() -> None:
            for index, item in waiting:
                results[index] = await loop.run_in_executor(self._threads, work, item)

        # One more than there are threads, so that none idles while the loop hands over.
        await asyncio.gather(*(take_turns() for _ in range(self._width + 1)))
        return [results[index] for index in range(len(items))]
