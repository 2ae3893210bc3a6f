import pytest

from tests.catalog.shop import Shop
from tests.support.asking import desk

__all__ = ["desk"]


@pytest.fixture
def shop(harness, provider):
    return Shop(harness, provider)
