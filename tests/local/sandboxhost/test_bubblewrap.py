"""What sandboxed code can't do. Each target is a file, server or variable that the test made."""

import asyncio
import shlex
import socket
import sys
from pathlib import Path

import pytest

from stepwell.local.sandboxhost import bubblewrap as engine
from tests.support.sandbox import bubblewrap, hosting
from tests.workspace.sandbox.test_contract import run


@pytest.fixture
async def sandboxes(monkeypatch):
    monkeypatch.setenv("TEST_PROVIDER_KEY", "sk-made-up-secret")
    async with hosting() as hosted:
        yield hosted


async def python(sandbox, code):
    _, printed = await run(sandbox, f"python3 -c {shlex.quote(code)}")
    return printed["stdout"] + printed["stderr"]


async def test_no_file_of_the_host_or_of_another_conversation_can_be_read(sandboxes, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    mine, theirs = await sandboxes.open("mine"), await sandboxes.open("theirs")
    await run(theirs, "echo private | tee theirs.txt /tmp/theirs.txt /dev/shm/theirs.txt")

    for path in (outside, __file__, f"../..{outside}"):
        ending, printed = await run(mine, f"cat {path}")
        assert (ending.exit_code, "No such file" in printed["stderr"]) == (1, True)
    search = "find /work /tmp /dev/shm /proc/*/cwd/ -name theirs.txt 2>/dev/null"
    assert (await run(mine, search))[1]["stdout"] == ""
    assert "/work/theirs.txt" in (await run(theirs, search))[1]["stdout"]


async def test_a_private_folder_is_hidden_even_inside_one_that_is_shown(tmp_path, monkeypatch):
    tmp_path.chmod(0o755)
    for name in ("programs", "data"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").write_text(name)
    monkeypatch.setattr(engine, "SYSTEM", (*engine.SYSTEM, str(tmp_path)))

    async def choose():
        return bubblewrap(private=[tmp_path / "data"])

    async with hosting(choose) as hosted:
        _, printed = await run(await hosted.open("a"), f"cat {tmp_path}/*/file")
    assert printed["stdout"] == "programs"


def test_the_python_prefix_and_the_checkout_are_not_bound_whole():
    arguments = bubblewrap().arguments()
    bound = [Path(arguments[n + 1]) for n, word in enumerate(arguments) if word == "--ro-bind"]
    for whole in (Path(sys.prefix), Path(sys.base_prefix), Path(__file__), Path.home()):
        assert not [path for path in bound if whole.resolve().is_relative_to(path)]


async def test_a_server_on_the_hosts_loopback_cannot_be_reached(sandboxes):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        code = (
            f"import socket; print(socket.if_nameindex()); socket.create_connection({address}, 2)"
        )
        said = await python(await sandboxes.open("a"), code)
        socket.create_connection(address).close()
    assert said.startswith("[(1, 'lo')]\n")
    assert "ConnectionRefusedError" in said


async def test_nothing_of_the_hosts_environment_is_there(sandboxes):
    _, printed = await run(await sandboxes.open("a"), "env; cat /proc/*/environ /proc/*/cmdline")
    assert "MPLBACKEND" in printed["stdout"]
    assert not any(word in printed["stdout"] for word in ("made-up-secret", "AWS_", "host-key"))


async def test_code_has_no_privilege_and_can_write_only_where_space_is_limited(sandboxes):
    sandbox = await sandboxes.open("a")
    _, printed = await run(sandbox, "id -u; grep -E 'CapEff|NoNewPrivs' /proc/self/status")
    user, *rights = printed["stdout"].split()
    assert (user != "0", rights) == (True, ["CapEff:", "0" * 16, "NoNewPrivs:", "1"])
    places = "/ /dev /usr/lib /opt/stepwell/guest /opt/stepwell/lib/*/* /work /tmp"
    _, printed = await run(sandbox, f"for p in {places}; do test -w $p && echo $p; done")
    assert printed["stdout"].split() == ["/work", "/tmp"]
    assert "not implemented" in await python(sandbox, "import os; os.memfd_create('uncounted')")


async def test_nothing_outlives_its_command_and_a_flood_of_files_is_stopped(sandboxes):
    sandbox = await sandboxes.open("a")
    await run(sandbox, "setsid sleep 60 & sleep 60 &")
    await asyncio.sleep(0.2)
    assert (await run(sandbox, "cat /proc/*/comm | grep -c sleep"))[1]["stdout"] == "0\n"
    ending, _ = await run(sandbox, "cd /tmp; seq 4000 | xargs touch; sleep 30")
    assert ending.cause == "files"
    assert (await run(sandbox, "rm /tmp/[0-9]*"))[0].exit_code == 0
