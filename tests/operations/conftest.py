import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from stepwell.evaluation.assessment import Assessment
from stepwell.services.writes import Put
from stepwell.tasks.revisions import noting_revision
from stepwell.tasks.task import Task
from tests.support.asking import desk  # noqa: F401


class OtlpReceiver(ThreadingHTTPServer):
    """Takes OTLP over HTTP on loopback, and decodes it with OpenTelemetry's own classes."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status, self.keys, self.bodies, self.spans = 200, [], [], []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = self.rfile.read(int(self.headers["Content-Length"])), self.server
        proper = (self.path, self.headers["Content-Type"])
        status = server.status if proper == ("/v1/traces", "application/x-protobuf") else 404
        server.keys.append(self.headers["Authorization"])
        if status == 200:
            server.bodies.append(body)
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
                server.spans += [span for scope in resource.scope_spans for span in scope.spans]
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with OtlpReceiver() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def assess(harness):
    """Stores a task's scores and feedback."""

    async def store(task_id, **fields):
        task = await harness.core.table.get(Task, Task.at(task_id))
        known = dict(task) | dict(task.spec) | {"task_id": task_id, "trace_id": task.trace_id}
        assessment = Assessment.model_validate(known | {"author_id": "admin"} | fields)
        await harness.core.table.write(Put(assessment, overwrite=True), noting_revision(task_id))

    return store


@pytest.fixture
def measured(capsys):
    """Gives the values of each CloudWatch metric that was logged since the last call."""

    def read():
        values = {}
        for line in capsys.readouterr().out.splitlines():
            if line.startswith('{"_aws"'):
                document = json.loads(line)
                for metric in document["_aws"]["CloudWatchMetrics"][0]["Metrics"]:
                    values.setdefault(metric["Name"], []).extend(document[metric["Name"]])
        return values

    return read
