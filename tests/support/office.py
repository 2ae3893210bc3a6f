"""Steps that the tests of projects, schedules and memory share."""

from datetime import datetime

from tests.support.provider import Call, Say, rounds


async def items(person, path):
    return (await person.ok("GET", path))["items"]


async def project_with(owner, *members, role="editor", **fields):
    """Returns the project's id and its path."""
    project = await owner.ok("POST", "/api/projects", **{"name": "Launch"} | fields)
    path = f"/api/projects/{project['id']}"
    for member in members:
        await owner.ok("PUT", f"{path}/members/{member.user_id}", role=role)
    return project["id"], path


async def schedule_of(person, **fields):
    """Returns the schedule's path and its first slot."""
    defaults = {"cron": "0 9 * * MON", "timezone": "Europe/Berlin", "prompt": "Report"}
    schedule = await person.ok("POST", "/api/schedules", **defaults | fields)
    return f"/api/schedules/{schedule['id']}", datetime.fromisoformat(schedule["next_times"][0])


async def tick_at(harness, moment):
    """Does to the timers what `tick` would do at that moment."""
    for due in await harness.core.table.due(moment, lease=False):
        await harness.app.due_handlers[due.kind](due.id, moment)


def calling(provider, tool, **args):
    """Has the model make this call, and answer with what it reads back."""
    call = rounds(Say(calls=[Call(tool, args)]))
    provider.script(lambda r: r.results[-1] if r.results else call(r), role="chat")
