import pytest

from tests.support.desk import Desk


@pytest.fixture
async def desk(harness, provider):
    return await Desk.open(harness, provider)
