import pytest

from stepwell.services.interpreter import Interpreter
from stepwell.workspace.sandbox.agentcore import AgentCoreSandboxes
from tests.support.sandbox import LIMITS, hosting
from tests.workspace.sandbox.interpreter import interpreting


@pytest.fixture
async def hosted():
    async with hosting() as sandboxes:
        yield sandboxes


@pytest.fixture
async def service(hosted, monkeypatch):
    async with interpreting(hosted) as running:
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_AGENTCORE", running.url)
        yield running


@pytest.fixture
def agentcore(service, cloud):
    return AgentCoreSandboxes(Interpreter(cloud.aws, "stepwell_test"), cloud.table, LIMITS)
