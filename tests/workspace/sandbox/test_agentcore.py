from datetime import timedelta

import pytest

from stepwell.services.records import now
from stepwell.workspace.sandbox.sandbox import Lost


async def test_an_idle_session_is_stopped_when_it_falls_due(agentcore, service, cloud):
    await agentcore.open("a")
    await agentcore.close_idle("a", now())
    assert len(service.sessions) == 1

    later = now() + timedelta(minutes=16)
    [due] = await cloud.table.due(later, lease=False)
    await agentcore.close_idle(due.id, later)
    assert (service.sessions, await agentcore.find("a")) == ({}, None)


async def test_a_session_that_the_service_ended_is_replaced(agentcore, service):
    sandbox = await agentcore.open("a")
    await service.sessions.popitem()[1].close()
    with pytest.raises(Lost):
        await sandbox.walk()
    printed = []
    await (await agentcore.open("a")).run_cell("a.ipynb", "6 * 7", 60, printed.append)
    assert printed[-1].data == {"text/plain": "42"}
