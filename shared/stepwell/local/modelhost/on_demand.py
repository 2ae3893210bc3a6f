"""Loads a model when it is first needed."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

Model = TypeVar("Model")


class OnDemand(Generic[Model]):
    """All callers share one load. It outlives a caller who leaves; a failed one is tried again."""

    def __init__(self, load: Callable[[], Model]) -> None:
        self._load = load
        self._loading: asyncio.Task[Model] | None = None

    @property
    def loaded(self) -> Model | None:
        task = self._loading
        return task.result() if task and task.done() and not task.exception() else None

    async def get(self) -> Model:
        if self._loading is None or (self._loading.done() and self.loaded is None):
            self._loading = asyncio.create_task(asyncio.to_thread(self._load))
        return await asyncio.shield(self._loading)
