"""The ingest Lambda: every state of the `ingest` state machine."""

from pydantic import BaseModel, RootModel

from stepwell.catalog.library.jobs import CatalogStep
from stepwell.catalog.library.library import Library
from stepwell.catalog.work.worker import Worker
from stepwell.connectors.guard import Guard
from stepwell.knowledge.ingest.planner import Planner
from stepwell.knowledge.ingest.shift import Shift
from stepwell.knowledge.ingest.steps import Pace, PlanStep, Step
from stepwell.knowledge.ingest.watchdog import Watchdog
from stepwell.knowledge.ingest.worker import work_through
from stepwell.settings import Settings
from stepwell.wiring.core import Core
from stepwell.wiring.handlers import Handler, lambda_handler
from stepwell.wiring.knowledge import Knowledge

ONE_MACHINE = Pace(lanes=2)
"""There each worker costs memory, and the model host uses every core for a single request."""


class Ingest:
    def __init__(self, core: Core, knowledge: Knowledge, pace: Pace, watchdog: Watchdog) -> None:
        self._core = core
        self._knowledge = knowledge
        self._pace = pace
        self._watchdog = watchdog

    async def handle(self, event: Step, _deadline: float) -> BaseModel | None:
        library, indexes = self._knowledge.library, self._knowledge.indexes
        if isinstance(step := event.root, PlanStep):
            return await Planner(library, self._pace).plan(step)
        shift = Shift(library, indexes, self._core.models_for, self._watchdog, self._pace)
        await work_through(step, shift)
        return None


class Invocation(RootModel[CatalogStep | Step]):
    pass


def catalog_worker(core: Core) -> Worker:
    library = Library(core.table, core.blobs, core.ingest_workflow)
    return Worker(library, Guard(core.table), core.models_for)


def build() -> Handler:
    core = Core(Settings())
    pace = ONE_MACHINE if core.settings.model_host_url else Pace()
    documents, catalogs = Ingest(core, Knowledge(core), pace, Watchdog()), catalog_worker(core)

    async def work(invocation: Invocation, deadline: float) -> BaseModel | None:
        if isinstance(invocation.root, CatalogStep):
            return await catalogs.handle(invocation.root)
        return await documents.handle(invocation.root, deadline)

    return lambda_handler(Invocation, work)
