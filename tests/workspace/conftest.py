import pytest

from tests.support.desk import Desk


@pytest.fixture
async def desk(harness, provider):
    return await Desk.open(harness, provider)


@pytest.fixture
async def bench(sandbox_harness, provider):
    """A desk with a sandbox."""
    return await Desk.open(sandbox_harness, provider)
