"""A running command or cell: what it has printed so far, and how it ended."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Json = dict[str, Any]

HEAD_CHARACTERS = 200_000
TAIL_CHARACTERS = 20_000
RUNAWAY_CHARACTERS = 20_000_000
DISPLAY_CHARACTERS = 3_000_000
GATHER_SECONDS = 0.05


class Refusal(Exception):
    """The request can't be met. The message is for a person."""


class Job:
    def __init__(self, seconds: float) -> None:
        self.halt: Callable[[], None] = lambda: None
        self.ending: Json | None = None
        self._outputs: list[Json] = []
        self._sent = 0
        self._printed = 0
        self._displayed = 0
        self._tail = ""
        self._cause: str | None = None
        self._news = asyncio.Event()
        self._ended = asyncio.Event()
        self._timer = asyncio.get_running_loop().call_later(seconds, self.stop, "time")

    def write(self, name: str, text: str) -> None:
        """The start goes out at once, the end when the job ends, and the middle never."""
        room = max(HEAD_CHARACTERS - self._printed, 0)
        self._printed += len(text)
        if room:
            self._stream(name, text[:room])
        self._tail = (self._tail + text[room:])[-TAIL_CHARACTERS:]
        if self._printed > RUNAWAY_CHARACTERS:
            self.stop("output")

    def display(self, output: Json, size: int) -> None:
        fitted = self._displayed <= DISPLAY_CHARACTERS
        self._displayed += size
        if self._displayed <= DISPLAY_CHARACTERS or output.get("output_type") == "error":
            self._add(output)
        elif fitted:
            self._stream("stderr", "[Images and tables past 3 MB are left out.]\n")
        if self._displayed > RUNAWAY_CHARACTERS:
            self.stop("output")

    def stop(self, cause: str) -> None:
        if not self.ending and not self._cause:
            self._cause = cause
            self.halt()

    def end(self, exit_code: int, count: int | None = None, cause: str | None = None) -> None:
        left_out = self._printed - HEAD_CHARACTERS - len(self._tail)
        if self._tail:
            gap = f"\n[{left_out:,} characters left out.]\n" if left_out else ""
            self._stream("stdout", gap + self._tail)
        self.ending = {"exit_code": exit_code, "cause": self._cause or cause, "count": count}
        self._timer.cancel()
        self._news.set()
        self._ended.set()

    async def follow(self, after: int, wait: float) -> Json:
        if not self.ending and len(self._outputs) <= after:
            self._news.clear()
            await _wait(self._news, wait)
        await _wait(self._ended, GATHER_SECONDS)
        self._sent = len(self._outputs)
        return {"outputs": self._outputs[after:], "ending": self.ending}

    def _stream(self, name: str, text: str) -> None:
        if len(self._outputs) > self._sent and self._outputs[-1].get("name") == name:
            self._outputs[-1]["text"] += text
        else:
            self._add({"output_type": "stream", "name": name, "text": text})

    def _add(self, output: Json) -> None:
        self._outputs.append(output)
        self._news.set()


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
