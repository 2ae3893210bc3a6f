"""A real OpenSearch on loopback, with all that it writes in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2

from tests.support.cloud import free_port

START_SECONDS = 280
JVM_OPTIONS = """
-Xms384m
-Xmx384m
-XX:+UseSerialGC
-XX:TieredStopAtLevel=1
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
21-:-javaagent:agent/opensearch-agent.jar
"""


def find_home():
    if home := os.environ.get("OPENSEARCH_HOME"):
        return Path(home)
    program = shutil.which("opensearch")
    return Path(program).resolve().parents[1] if program else None


@contextmanager
def running(home):
    """Yields the server's URL."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="opensearch-") as scratch:
        folder = Path(scratch)
        _configure(home, folder, port)
        with (folder / "output").open("w") as output:
            process = _start(home, folder, output)
        try:
            _await_start(process, f"http://127.0.0.1:{port}", folder / "output")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
            process.wait()


def _configure(home, folder, port):
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "path.data": folder / "data",
        "path.logs": folder / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    config = folder / "config"
    config.mkdir()
    shutil.copy(home / "config/log4j2.properties", config)
    (config / "jvm.options").write_text(JVM_OPTIONS)
    (config / "opensearch.yml").write_text("".join(f"{k}: {v}\n" for k, v in settings.items()))


def _start(home, folder, output):
    environment = {
        "PATH": os.environ["PATH"],
        "OPENSEARCH_PATH_CONF": str(folder / "config"),
        "OPENSEARCH_TMPDIR": str(folder),
    }
    if (conda_java := home.parents[1] / "lib/jvm").is_dir():
        environment["OPENSEARCH_JAVA_HOME"] = str(conda_java)
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    for path in [folder, *folder.rglob("*")] if user else []:
        shutil.chown(path, user)
    return subprocess.Popen(
        [home / "bin/opensearch"],
        env=environment,
        cwd=folder,
        user=user,
        stdout=output,
        stderr=output,
    )


def _await_start(process, url, output):
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            if httpx2.get(f"{url}/_cluster/health?wait_for_status=yellow").is_success:
                return
        except httpx2.TransportError:
            time.sleep(0.2)
    raise RuntimeError(f"OpenSearch didn't start:\n{output.read_text()[-3000:]}")
