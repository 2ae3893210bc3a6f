"""Hooks that watch a task without steering it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from stepwell.models.messages import AssistantMessage, ChatRequest, ToolCall, ToolMessage
from stepwell.services.telemetry import log
from stepwell.tasks.task import Task
from stepwell.tasks.turn import Turn


class Observer:
    """Override what you want to see. After a crash, a moment may be seen twice or not at all."""

    patience: float = 2
    """The seconds that each hook may take."""

    async def task_started(self, turn: Turn) -> None: ...

    async def before_model(self, turn: Turn, request: ChatRequest) -> None: ...

    async def after_model(self, turn: Turn, reply: AssistantMessage) -> None: ...

    async def before_tool(self, turn: Turn, call: ToolCall) -> None: ...

    async def after_tool(self, turn: Turn, call: ToolCall, result: ToolMessage) -> None: ...

    async def task_waiting(self, task: Task) -> None: ...

    async def task_ended(self, task: Task) -> None: ...


async def notify(
    observers: Iterable[Observer], tell: Callable[[Observer], Awaitable[None]]
) -> None:
    """An observer that fails or hangs is logged, and the task goes on."""
    for observer in observers:
        try:
            async with asyncio.timeout(observer.patience):
                await tell(observer)
        except Exception:
            log.exception("An observer failed", observer=type(observer).__name__)
