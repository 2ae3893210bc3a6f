"""Add documents, ask, and get a cited answer: through the real stack, from outside."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import viewer
from tests.support.cloud import free_port
from tests.support.harness import shown_text
from tests.support.provider import Call, Gate, Say, rounds
from tests.support.stack import Stack, wait_until

UNTRACKED = (".git", ".venv", ".*_cache", "node_modules", "__pycache__")
ROOT = Path(__file__).parents[2]
QUESTION = "How deep is the north well?"
FACT = "The north well is 42 metres deep."


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "wells.md").write_text(f"# Wells\n\n{FACT} It was dug in spring.\n")
    (tmp_path / "pumps.txt").write_text("The pump at the north gate is serviced every March.\n")
    return tmp_path


def run_the_main_job(stack, folder):
    added = stack.cli("add", folder, "--collection", "docs")
    assert added.returncode == 0, added.stdout + added.stderr
    asked = stack.cli("ask", QUESTION, "--collection", "docs", "--json")
    assert asked.returncode == 0, asked.stdout + asked.stderr + stack.logs()
    return json.loads(asked.stdout)


def assert_cites_the_fact(task):
    (citation,) = task["citations"]
    assert (
        task["answer"].replace(f" [{citation['n']}]", "").replace(f"[{citation['n']}]", "") == FACT
    )
    assert f"[{citation['n']}]" in task["answer"]
    assert citation["path"].endswith("wells.md")
    assert FACT in citation["quote"]


def test_the_command_line_gives_a_cited_answer(stack, provider, folder):
    provider.script(FACT.replace(".", " [9]."), role="chat")
    assert_cites_the_fact(run_the_main_job(stack, folder))
    assert FACT in provider.chats()[0].question

    printed = stack.cli("ask", QUESTION, "--collection", "docs").stdout
    assert "[9]" not in printed
    assert "wells.md" in printed.split("Sources")[1]


def test_a_real_model_answers_with_the_real_embedder(folder):
    with Stack(env={"STEPWELL_LOCAL_MODEL": "HuggingFaceTB/SmolLM2-135M-Instruct"}) as stack:
        task = run_the_main_job(stack, folder)
        events = list(viewer.events(stack.client(), task))
        found = stack.cli("search", "depth of a borehole", "--collection", "docs", "--json")
    assert task["status"] == "completed"
    assert shown_text(events)
    assert task["usage"]["output_tokens"] > 0
    assert not task["usage"]["estimated"]
    assert json.loads(found.stdout)["items"][0]["path"].endswith("wells.md")


def test_a_viewer_that_keeps_reconnecting_gets_each_event_once(stack, provider):
    gate, client, seen = Gate(), stack.client(), []
    provider.script(Say("word " * 40, rate=60, gate=gate, gate_after=3))
    sent = viewer.send(client, "Talk")
    while not seen or seen[-1][1] != "done":
        with closing(viewer.events(client, sent, after=len(seen))) as stream:
            seen.append(next(stream))
        if seen[-1][1] == "delta":
            gate.open()
    assert seen == list(viewer.events(client, sent))
    assert [n for n, _, _ in seen] == list(range(1, len(seen) + 1))


@pytest.mark.parametrize("victim", ["worker", "everything"])
def test_a_turn_outlives_sigkill_and_repeats_no_recorded_round(stack, provider, victim):
    gate, client = Gate(), stack.client()
    first = Say("Checking.", calls=[Call("absent_tool")])
    provider.script(rounds(first, Say("one two three", gate=gate, gate_after=2)))
    sent = viewer.send(client, "Count")
    next(event for event in viewer.events(client, sent) if event[2].get("round") == 2)
    if victim == "worker":
        for pid in stack.worker_pids("task"):
            os.kill(pid, signal.SIGKILL)
        gate.open()
    else:
        stack.kill()
        gate.open()
        stack.start()
    events = list(viewer.events(client, sent))
    assert (events[-1][2]["status"], events[-1][2]["answer"]) == ("completed", "one two three")
    assert shown_text(events) == {1: "Checking.", 2: "one two three"}
    assert [request.round for request in provider.chats()] == [0, 1, 1]


def test_stop_hangs_up_on_the_provider_and_resume_finishes(stack, provider):
    gate, client = Gate(), stack.client()
    provider.script(Say("one two three", gate=gate, gate_after=2))
    sent = viewer.send(client, "Count")
    path = f"/api/tasks/{sent['task_id']}"
    assert gate.reached.wait(60)
    client.post(f"{path}/stop").raise_for_status()
    wait_until(lambda: client.get(path).json()["status"] == "stopped")
    assert provider.chats()[0].abandoned.wait(60)
    gate.open()
    client.post(f"{path}/resume").raise_for_status()
    assert list(viewer.events(client, sent))[-1][2]["answer"] == "one two three"


async def test_an_unreachable_provider_fails_the_task_clearly_and_keeps_the_message(harness):
    nowhere = {"model_url": f"http://127.0.0.1:{free_port()}/v1"}
    harness.core.settings = harness.core.settings.model_copy(update=nowhere)
    vars(harness.core).pop("gateway", None)
    task = await harness.ask("Anyone there?")
    listed = await harness.admin.ok("GET", f"/api/conversations/{task['conversation_id']}/messages")
    assert task["status"] == "failed"
    assert "reach" in task["error"]
    assert [message["content"] for message in listed["items"]] == ["Anyone there?"]


def copy_of_the_project(target):
    """A build replaces the built web app, which other tests are serving meanwhile."""
    shutil.copytree(ROOT, target, symlinks=True, ignore=shutil.ignore_patterns(*UNTRACKED))
    (target / "web/node_modules").symlink_to(ROOT / "web/node_modules")
    return target


@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.thorough)])
def test_an_installed_copy_runs_the_main_job_from_another_folder(
    source, provider, folder, tmp_path_factory
):
    home = tmp_path_factory.mktemp(source)

    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", "-q", *map(str, arguments)], check=True)

    if source == "wheel":
        uv("build", "--wheel", "--out-dir", home, copy_of_the_project(home / "source"))
    elif not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    package = next(home.glob("*.whl"), f"git+{ROOT.as_uri()}")
    uv("venv", "--python", sys.executable, home / "venv")
    uv("pip", "install", "--python", home / "venv", "-c", ROOT / "requirements.txt", package)

    provider.script(FACT, role="chat")
    with Stack(provider.url, command=str(home / "venv/bin/stepwell")) as stack:
        assert_cites_the_fact(run_the_main_job(stack, folder))
        page = stack.client("").get("/")
        assert "<script" in page.text
        assert "script-src 'self';" in page.headers["content-security-policy"]
        assert stack.cli("example").returncode == 0
