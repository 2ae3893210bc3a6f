import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import pytest

from stepwell.connectors.guard import Guard


class Site(ThreadingHTTPServer):
    """A web server on loopback. A page is `(status, headers, body)`; a body of None never ends."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port, self.pages, self.visits = self.server_port, {}, []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def serve(self, path, body, media_type="text/html", **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.pages[path] = (200, {"Content-Type": media_type, **named}, body)

    def redirect(self, path, to):
        self.pages[path] = (302, {"Location": to}, b"")

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.append((self.headers["Host"], self.path))
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if body is None:
            self.server.closing.wait()
        else:
            self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Names:
    """A resolver that knows only what it is told. Each look-up takes a host's next answer."""

    def __init__(self):
        self.answers, self.asked = {"127.0.0.1": [["127.0.0.1"]]}, []

    async def __call__(self, host):
        self.asked.append(host)
        answers = self.answers.get(host, [[]])
        return list(map(ip_address, answers.pop(0) if len(answers) > 1 else answers[0]))


@pytest.fixture
def new_site():
    return Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def names():
    names = Names()
    names.answers["wiki.test"] = [["127.0.0.1"]]
    return names


@pytest.fixture
def guard(cloud, names):
    return Guard(cloud.table, names)
