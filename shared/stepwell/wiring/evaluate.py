"""The `evaluate` Lambda: a step of a run, or the judge's review of one live task."""

from pydantic import RootModel

from stepwell.evaluation.live.reviews import ReviewTask
from stepwell.evaluation.runs.examiner import Examiner
from stepwell.evaluation.runs.records import Advance
from stepwell.evaluation.runs.runner import Runner
from stepwell.settings import Settings
from stepwell.wiring.application import Application
from stepwell.wiring.core import Core
from stepwell.wiring.handlers import Handler, lambda_handler


class Work(RootModel[Advance | ReviewTask]):
    pass


async def evaluate(app: Application, work: Advance | ReviewTask) -> Advance | None:
    feature = app.evaluation
    if isinstance(work, ReviewTask):
        await feature.reviews.review(work.task_id)
        return None
    examiner = Examiner(feature.dossiers, app.core.models_for)
    return await Runner(feature.runs, examiner).advance(work)


def build() -> Handler:
    app = Application(Core(Settings()))
    return lambda_handler(Work, lambda work, _: evaluate(app, work.root))
