import socket
import threading

import pytest
import uvicorn
from starlette.responses import Response

from tests.connectors.mcp.desk import build
from tests.support.stack import wait_until


class Desk:
    """The SDK's server on Streamable HTTP. Its port stays bound while it is down."""

    def __init__(self):
        self.ledger, self.requests, self.token = [], 0, None
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self.connection = {"transport": "http", "url": f"http://127.0.0.1:{self.port}/mcp"}
        self.start()

    def start(self):
        self.server = build(self.ledger)
        inner = self.server.streamable_http_app()

        async def app(scope, receive, send):
            self.requests += scope["type"] == "http"
            sent = dict(scope.get("headers", ())).get(b"authorization", b"").decode()
            refused = scope["type"] == "http" and self.token and sent != self.token
            await (Response(status_code=401) if refused else inner)(scope, receive, send)

        config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=0.1)
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([self._socket.dup()],))
        self._thread.start()
        wait_until(lambda: self._uvicorn.started)

    def stop(self):
        self._uvicorn.should_exit = True
        self._thread.join()

    def close(self):
        self.stop()
        self._socket.close()


@pytest.fixture
def desk():
    desk = Desk()
    yield desk
    desk.close()


@pytest.fixture
def add(harness, desk):
    """Adds a server, with these tools set to run without asking, and returns its path."""

    async def add(*free, person=harness.admin, **fields):
        fields = {"name": "desk", "connection": desk.connection} | fields
        path = f"/api/mcp/servers/{(await person.ok('POST', '/api/mcp/servers', **fields))['id']}"
        await person.ok("PATCH", path, permissions=dict.fromkeys(free, "allow"))
        return path

    return add
