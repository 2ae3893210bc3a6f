import pytest

from stepwell.knowledge.index.indexes import Indexes
from tests.knowledge.index import opensearch_server


@pytest.fixture(scope="session")
def opensearch():
    home = opensearch_server.find_home()
    if home is None:
        pytest.skip("No OpenSearch: export OPENSEARCH_HOME=$(.ci/install-opensearch)")
    with opensearch_server.running(home) as url:
        yield url


@pytest.fixture
async def indexes(cloud):
    indexes = Indexes(cloud.table, cloud.blobs, cloud.keyring)
    yield indexes
    await indexes.close()
