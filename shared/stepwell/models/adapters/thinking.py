"""Parts reasoning that arrives inline, between `<think>` tags, from the answer after it."""

from collections.abc import Callable
from typing import Literal

OPEN, CLOSE = "<think>", "</think>"


class ThinkSplitter:
    """Only a tag that starts the reply counts: later, the model is just writing about one."""

    def __init__(self, think: Callable[[str], None], say: Callable[[str], None]) -> None:
        self._think, self._say = think, say
        self._place: Literal["start", "inside", "after", "answer"] = "start"
        self._held = ""

    def feed(self, text: str) -> None:
        self._held += text
        if self._place == "start":
            self._look_for_opening()
        if self._place == "inside":
            self._look_for_closing()
        if self._place == "after":
            self._held = self._held.lstrip()
            if self._held:
                self._place = "answer"
        if self._place == "answer":
            self.flush()

    def flush(self) -> None:
        (self._think if self._place == "inside" else self._say)(self._held)
        self._held = ""

    def _look_for_opening(self) -> None:
        start = self._held.lstrip()
        if start.startswith(OPEN):
            self._place, self._held = "inside", start.removeprefix(OPEN)
        elif not OPEN.startswith(start):
            self._place = "answer"

    def _look_for_closing(self) -> None:
        reasoning, closed, rest = self._held.partition(CLOSE)
        if closed:
            self._place = "after"
        elif (cut := reasoning.rfind("<")) >= 0 and CLOSE.startswith(reasoning[cut:]):
            reasoning, rest = reasoning[:cut], reasoning[cut:]
        self._think(reasoning)
        self._held = rest
