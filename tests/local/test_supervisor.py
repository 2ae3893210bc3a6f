"""`stepwell up`, as the person who runs it meets it."""

import json
import socket
import stat
from contextlib import suppress

import httpx2
import psutil
import pytest

from tests.support.provider import Gate, Say
from tests.support.stack import Stack, is_alive, wait_until

USERS_OWN = {
    "AWS_PROFILE": "production",
    "AWS_SESSION_TOKEN": "users-token",
    "AWS_ENDPOINT_URL_DYNAMODB": "http://127.0.0.1:9",
    "OPENAI_API_KEY": "users-key",
    "USE_SSL": "1",
    "HTTP_PROXY": "http://127.0.0.1:9",
    "http_proxy": "http://127.0.0.1:9",
}


@pytest.fixture(scope="module")
def second(provider):
    with Stack(provider.url, env=USERS_OWN) as running:
        yield running


def failure(stack, *arguments, env=None):
    result = stack.cli("up", "--no-browser", *arguments, env=env)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return " ".join(result.stderr.split())


def test_it_prints_the_sign_in_link_and_the_model_and_keeps_the_key_private(stack):
    assert f"{stack.url}/#key={stack.admin_key}\n" in stack.output
    assert "scripted at 127.0.0.1" in stack.output
    assert "scripted-chat-key" not in stack.output + stack.logs()
    assert stat.S_IMODE((stack.data / "admin-key").stat().st_mode) == 0o600
    assert stat.S_IMODE((stack.data / "table.sqlite").stat().st_mode) == 0o600


def test_a_busy_port_is_named(stack, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is in use" in failure(stack, "--data", tmp_path, "--port", port)


def test_a_data_folder_in_use_is_named_and_left_alone(stack):
    message = failure(stack, "--data", stack.data, "--port", 0)
    assert f"{stack.data} is in use by another Stepwell (process {stack.process.pid})" in message
    assert json.loads((stack.data / "instance.json").read_text()) == {"url": stack.url}
    assert (stack.data / "scratch").is_dir()


def test_a_part_that_cannot_start_is_reported_with_its_cause(stack, tmp_path):
    (tmp_path / "stepwell-format").write_text("1\n")
    (tmp_path / "table.sqlite").write_text("This was overwritten. " * 100)
    message = failure(stack, "--data", tmp_path, "--port", 0)
    assert "The emulator stopped while starting" in message
    assert "table.sqlite" in message
    assert not (tmp_path / "scratch").exists()


def test_two_instances_run_side_by_side_and_share_nothing(stack, second):
    member = second.new_user()
    assert member.get("/api/conversations").status_code == 200
    assert stack.client(member.api_key).get("/api/conversations").status_code == 401
    assert stack.client(second.admin_key).get("/api/conversations").status_code == 401


def test_workers_see_neither_the_users_aws_profile_nor_any_provider_key(second):
    values = psutil.Process(second.worker_pids("task")[0]).environ().values()
    assert not {"production", "users-token", "users-key", "scripted-chat-key"} & set(values)


@pytest.mark.parametrize("module", ["web", "modelhost"])
def test_a_server_that_dies_is_restarted(second, module):
    dead = second.part(module)
    dead.kill()
    wait_until(lambda: second.part(module) not in (None, dead))
    assert second.client().get("/api/conversations").status_code == 200


def test_sigkill_of_the_supervisor_leaves_nothing_behind_even_a_busy_worker(second, provider):
    gate = Gate()
    provider.script(Say("One two three", gate=gate, gate_after=1))
    client = second.client()
    conversation = client.post("/api/conversations", json={}).json()["id"]
    client.post(f"/api/conversations/{conversation}/messages", json={"content": "Count."})
    assert gate.reached.wait(120)
    processes = second.processes()

    second.process.kill()

    wait_until(lambda: not any(map(is_alive, processes)), what="every process to end")
    assert not (second.data / "scratch").exists()
    gate.open()


def test_it_is_healthy_only_once_it_can_work_and_ctrl_c_leaves_nothing_behind(second):
    def is_healthy():
        with suppress(httpx2.TransportError):
            return client.get("/api/health").status_code == 200

    second.kill()
    client = second.launch().client()
    wait_until(is_healthy)
    assert second.worker_pids("task")
    assert client.post("/api/conversations", json={}).is_success
    processes = second.wait_until_ready().processes()

    assert second.stop() == 0

    wait_until(lambda: not any(map(is_alive, processes)), what="every process to end")
    assert not (second.data / "scratch").exists()
    assert not (second.data / "instance.json").exists()
