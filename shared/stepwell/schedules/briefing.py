"""Tells a run which slot it is for, and when the run before began and how that ended."""

from functools import partial

from stepwell.errors import NotFound
from stepwell.schedules.records import Occasion, Run
from stepwell.services.table import Table
from stepwell.tasks.control import Tasks
from stepwell.tasks.engine.fitting import shorten
from stepwell.tasks.turn import Turn
from stepwell.tasks.wording import prompt

NAME = "schedule"
RESULT_TOKENS = 1_500
SMALL_RESULT_TOKENS = 200

_say = partial(prompt, __package__)


async def brief(table: Table, tasks: Tasks, turn: Turn) -> str:
    if turn.spec.origin != "schedule":
        return ""
    occasion = await table.get(Occasion, Occasion.at(turn.conversation_id))
    if occasion is None:
        return ""
    spelled, previous = occasion.timing.spelled, occasion.previous
    opening = _say("occasion", name=occasion.name, time=spelled(occasion.run.scheduled_for))
    if previous is None:
        return f"{opening} {_say('first_run')}"
    # The exact form is what a tool's `changed_since` takes.
    began = f"{previous.started_at:%Y-%m-%dT%H:%M:%SZ}, {spelled(previous.started_at)}"
    outcome = await _outcome(tasks, turn, previous)
    return f"{opening} {_say('previous_run', time=began, outcome=outcome)}"


async def _outcome(tasks: Tasks, turn: Turn, previous: Run) -> str:
    if previous.task_id is None:
        return _say("previous_failed", error=previous.error)
    try:
        task, conversation = await tasks.open(turn.user, previous.task_id)
    except NotFound:
        return _say("previous_closed")
    # A schedule can move into a project, whose members must not read its private results.
    if not conversation.access.admits(turn.audience):
        return _say("previous_closed")
    if task.status != "completed":
        return _say("previous_failed", error=task.error or "")
    room = SMALL_RESULT_TOKENS if turn.profile.small else RESULT_TOKENS
    return _say("previous_result", result=shorten(task.answer.text, room))
