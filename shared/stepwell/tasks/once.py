"""Prompt sections run each round. What they read from storage need not."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from stepwell.tasks.turn import Turn

T = TypeVar("T")

KEPT = 64


class OncePerTask(Generic[T]):
    """Loads something the first time that a worker needs it for a task."""

    def __init__(self, load: Callable[[Turn], Awaitable[T]]) -> None:
        self._load = load
        self._loaded: dict[str, T] = {}

    async def __call__(self, turn: Turn) -> T:
        if turn.task_id not in self._loaded:
            self._loaded[turn.task_id] = await self._load(turn)
            if len(self._loaded) > KEPT:
                del self._loaded[next(iter(self._loaded))]
        return self._loaded[turn.task_id]
