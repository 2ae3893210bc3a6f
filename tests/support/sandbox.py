"""A real sandbox host in the test's own process, with limits that are quick to reach."""

import asyncio
import os
import shutil
from contextlib import asynccontextmanager, suppress

import pytest

from stepwell.local import ports
from stepwell.local.sandboxhost.bubblewrap import Bubblewrap
from stepwell.local.sandboxhost.host import Host
from stepwell.workspace.sandbox.hosted import HostedSandboxes
from stepwell.workspace.sandbox.limits import KEY_NAME, Limits

LIMITS = Limits(memory=200_000_000, disk=40_000_000, processes=30, files=3000)
KEY = "sandbox-host-key"


def bubblewrap(limits=LIMITS, private=(), kind=Bubblewrap):
    program = shutil.which("bwrap") or pytest.skip("bubblewrap isn't installed")
    return kind(program, limits, private, as_stranger=os.getuid() == 0)


@asynccontextmanager
async def hosting(choose=None, key=KEY, **options):
    """Yields the `Sandboxes` of a host of its own."""
    engine = None if choose else bubblewrap()

    async def chosen():
        return engine

    async def given_key():
        return key

    with ports.reserve() as listener:
        ports.listen(listener)
        serving = asyncio.create_task(Host(KEY, choose or chosen, **options).serve(listener))
        try:
            yield HostedSandboxes(f"{ports.LOOPBACK}:{ports.port_of(listener)}", given_key)
        finally:
            serving.cancel()
            with suppress(asyncio.CancelledError):
                await serving


@pytest.fixture
async def with_sandbox(cloud):
    async with hosting() as sandboxes:
        cloud.settings = cloud.settings.model_copy(update={"sandbox_host": sandboxes.address})
        await cloud.keyring.update({KEY_NAME: KEY})
        yield sandboxes


@pytest.fixture
def sandbox_harness(with_sandbox, harness):
    """The `harness`, able to run code."""
    return harness
