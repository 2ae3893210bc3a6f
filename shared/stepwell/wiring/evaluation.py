"""The evaluation feature."""

from functools import cached_property, partial

from stepwell.evaluation.assessment import REVIEW_DUE
from stepwell.evaluation.gold.sets import GoldSets
from stepwell.evaluation.live import assessor, reviews
from stepwell.evaluation.live.ledger import Ledger
from stepwell.evaluation.live.triage import Triage
from stepwell.evaluation.runs import records
from stepwell.evaluation.runs.baselines import Baselines
from stepwell.evaluation.runs.runs import Runs
from stepwell.evaluation.runs.stage import Stage
from stepwell.evaluation.scoring.dossier import Dossiers
from stepwell.tasks.registry import DueHandler, Registry
from stepwell.wiring.feature import Feature

CASES_AT_ONCE = 6
ON_ONE_MACHINE = 2
"""There each case that runs beside another costs a worker's memory."""


class EvaluationFeature(Feature):
    @cached_property
    def sets(self) -> GoldSets:
        return GoldSets(self.core.table)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.core.table)

    @cached_property
    def dossiers(self) -> Dossiers:
        return Dossiers(self.core.table, self.core.users, self.app.conversations, self.app.registry)

    @cached_property
    def assessor(self) -> assessor.Assessor:
        judge_models = partial(self.core.models_for, reviews.PAYER)
        return assessor.Assessor(self.core.table, self.ledger, self.dossiers, judge_models)

    @cached_property
    def reviews(self) -> reviews.Reviews:
        core = self.core
        return reviews.Reviews(
            core.table, core.evaluate_workflow, self.ledger, self.dossiers, core.models_for
        )

    @cached_property
    def triage(self) -> Triage:
        app = self.app
        return Triage(self.core.table, self.ledger, self.sets, app.conversations, app.tasks)

    @cached_property
    def runs(self) -> Runs:
        app, core = self.app, self.core
        stage = Stage(
            core.users, app.conversations, app.tasks, app.knowledge.library, app.workspace.folders
        )
        width = ON_ONE_MACHINE if core.settings.model_host_url else CASES_AT_ONCE
        return Runs(core.table, core.evaluate_workflow, stage, core.models_for, width)

    @cached_property
    def baselines(self) -> Baselines:
        return Baselines(self.core.table, self.sets, self.runs)

    @property
    def due_handlers(self) -> dict[str, DueHandler]:
        return {
            assessor.DUE_KIND: self.assessor.take_up,
            REVIEW_DUE: self.reviews.take_up,
            records.DUE_KIND: self.runs.take_up,
        }

    def register(self, registry: Registry) -> None:
        registry.endings.append(assessor.note_ending)
