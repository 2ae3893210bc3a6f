"""The evaluation feature. A turn needs none of its parts, so each is loaded on first use."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from stepwell.evaluation import due
from stepwell.tasks.registry import DueHandler, Registry
from stepwell.wiring.feature import Feature

if TYPE_CHECKING:
    from stepwell.evaluation.gold.sets import GoldSets
    from stepwell.evaluation.live.assessor import Assessor
    from stepwell.evaluation.live.ledger import Ledger
    from stepwell.evaluation.live.reviews import Reviews
    from stepwell.evaluation.live.triage import Triage
    from stepwell.evaluation.runs.baselines import Baselines
    from stepwell.evaluation.runs.runs import Runs
    from stepwell.evaluation.scoring.dossier import Dossiers

CASES_AT_ONCE = 6
ON_ONE_MACHINE = 2
"""There each case that runs beside another costs a worker's memory."""


class EvaluationFeature(Feature):
    @cached_property
    def sets(self) -> "GoldSets":
        from stepwell.evaluation.gold.sets import GoldSets

        return GoldSets(self.core.table)

    @cached_property
    def ledger(self) -> "Ledger":
        from stepwell.evaluation.live.ledger import Ledger

        return Ledger(self.core.table)

    @cached_property
    def dossiers(self) -> "Dossiers":
        from stepwell.evaluation.scoring.dossier import Dossiers

        return Dossiers(self.core.table, self.core.users, self.app.conversations, self.app.registry)

    @cached_property
    def assessor(self) -> "Assessor":
        from stepwell.evaluation.live.assessor import Assessor
        from stepwell.evaluation.live.sampling import PAYER

        judge_models = partial(self.core.models_for, PAYER)
        return Assessor(self.core.table, self.ledger, self.dossiers, judge_models)

    @cached_property
    def reviews(self) -> "Reviews":
        from stepwell.evaluation.live.reviews import Reviews

        core, workflow = self.core, self.core.evaluate_workflow
        return Reviews(core.table, workflow, self.ledger, self.dossiers, core.models_for)

    @cached_property
    def triage(self) -> "Triage":
        from stepwell.evaluation.live.triage import Triage

        app = self.app
        return Triage(self.core.table, self.ledger, self.sets, app.conversations, app.tasks)

    @cached_property
    def runs(self) -> "Runs":
        from stepwell.evaluation.runs.runs import Runs
        from stepwell.evaluation.runs.stage import Stage

        app, core = self.app, self.core
        stage = Stage(
            core.users, app.conversations, app.tasks, app.knowledge.library, app.workspace.folders
        )
        width = ON_ONE_MACHINE if core.settings.model_host_url else CASES_AT_ONCE
        return Runs(core.table, core.evaluate_workflow, stage, core.models_for, width)

    @cached_property
    def baselines(self) -> "Baselines":
        from stepwell.evaluation.runs.baselines import Baselines

        return Baselines(self.core.table, self.sets, self.runs)

    @property
    def due_handlers(self) -> dict[str, DueHandler]:
        return {
            due.ASSESSMENT_DUE: lambda task_id, _: self.assessor.take_up(task_id),
            due.REVIEW_DUE: lambda task_id, by: self.reviews.take_up(task_id, by),
            due.RUN_DUE: lambda run_id, by: self.runs.take_up(run_id, by),
        }

    def register(self, registry: Registry) -> None:
        registry.endings.append(due.note_ending)
