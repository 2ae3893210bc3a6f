"""The whole product, put together. Tests build it the same way as the Lambdas do."""

from functools import cached_property

from stepwell.tasks.control import Tasks
from stepwell.tasks.conversations import Conversations
from stepwell.tasks.registry import Registry
from stepwell.tasks.runs import Runs
from stepwell.wiring.core import Core
from stepwell.wiring.knowledge import Knowledge


class Application:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.knowledge = Knowledge(core)

    @cached_property
    def registry(self) -> Registry:
        registry = Registry()
        self.knowledge.register(registry)
        return registry

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.core.table, self.core.task_workflow, self.registry)

    @cached_property
    def conversations(self) -> Conversations:
        return Conversations(self.core.table, self.core.users, self.registry)

    @cached_property
    def tasks(self) -> Tasks:
        return Tasks(self.core.table, self.conversations, self.runs)

    async def close(self) -> None:
        await self.knowledge.close()
        await self.core.close()
