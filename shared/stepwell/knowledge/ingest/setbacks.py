"""What becomes of a job after an outage, a refusal or a crash. These only decide; none writes."""

from datetime import timedelta

from stepwell.errors import Invalid, OverBudget, StepwellError
from stepwell.knowledge.ingest.pieces import sweep
from stepwell.knowledge.ingest.steps import Pace
from stepwell.knowledge.library.jobs import Batch, Job, Share
from stepwell.models.errors import BadKey, NotConfigured, Rejected, UnknownModel
from stepwell.services.records import now

CRASHES_TO_BLAME = 3
"""Workers also die for reasons of their own, so a file is blamed only at the third in a row."""
MOST_CRASHES = 6
LONGEST_WAIT = 3600

FILE_CRASHED = (
    "Reading this file took too long or too much memory, on every try. "
    "Split it, or save a new copy from the program that made it."
)
JOB_CRASHED = "The worker kept stopping while it indexed this. See the ingest logs, then retry."


def after_error(job: Job, error: StepwellError, pace: Pace) -> list[Job]:
    """The job again after a wait, if waiting may help, and otherwise its failure."""
    if blames_input(error):
        return _halved(job) or given_up(job, str(error))
    needs_an_admin = isinstance(error, OverBudget | BadKey | UnknownModel | NotConfigured)
    if needs_an_admin or job.outages >= len(pace.outage_waits):
        return given_up(job, advice(error))
    return _later(job, pace.outage_waits[job.outages])


def advice(error: StepwellError) -> str:
    return f"{error} Retry once that is mended."


def given_up(job: Job, reason: str) -> list[Job]:
    """Sends the job's revisions to the writer as failed. Upkeep never fails: it waits longer."""
    if job.is_writers and all(item.error for item in job.items):
        return _later(job, min(2 ** (job.outages + 2), LONGEST_WAIT))
    items = tuple(item.failed(item.error or reason) for item in job.items)
    failure = job.then(Batch(kind="commit", items=items, rebuild=job.rebuild))
    return [failure, *called_off(job)]


def blames_input(error: StepwellError) -> bool:
    """Whether it is these very files that can't be used, so that waiting won't help."""
    return isinstance(error, Invalid | Rejected)


def _halved(job: Job) -> list[Job]:
    """Two jobs for one whose batch was refused, until the file at fault is alone."""
    if job.work.kind != "embed" or (middle := len(job.items) // 2) == 0:
        return []
    halves = job.items[:middle], job.items[middle:]
    return [job.then(job.work.model_copy(update={"items": half})) for half in halves]


def called_off(job: Job) -> list[Job]:
    """What is left to do of a job that won't be finished: a join's pieces must still go."""
    return [sweep(job, job.work)] if isinstance(job.work, Share) and job.after else []


def note_crash(job: Job) -> None:
    """Counts a crash against the file that was open, if that is known, and else the whole job."""
    job.crashes += 1
    if job.crashes < CRASHES_TO_BLAME:
        job.suspect = None
    if job.suspect and isinstance(job.work, Batch):
        items = tuple(
            item.failed(FILE_CRASHED) if item.document_id == job.suspect else item
            for item in job.items
        )
        job.work = job.work.model_copy(update={"items": items})
        job.crashes, job.suspect = 1, None


def reason_to_give_up(job: Job) -> str | None:
    if job.suspect:
        return FILE_CRASHED
    return JOB_CRASHED if job.crashes >= MOST_CRASHES else None


def _later(job: Job, seconds: float) -> list[Job]:
    job.outages, job.not_before = job.outages + 1, now() + timedelta(seconds=seconds)
    job.claimed_in, job.suspect, job.crashes = None, None, 0
    return [job]
