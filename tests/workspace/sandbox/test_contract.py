"""What every kind of sandbox does."""

import asyncio
import random

import pytest

from stepwell.workspace.sandbox.sandbox import PIECE_BYTES, Lost, Mark, Upload
from tests.workspace.sandbox.interpreter import each_of


@pytest.fixture(params=["hosted", "agentcore"])
def sandboxes(request):
    return request.getfixturevalue(request.param)


async def run(sandbox, command, seconds=30):
    printed = []
    ending = await sandbox.exec(command, seconds, printed.append)
    return ending, {
        n: "".join(p.text for p in printed if p.name == n) for n in ("stdout", "stderr")
    }


async def test_a_command_gives_its_output_and_exit_code_or_is_stopped_in_time(sandboxes):
    sandbox = await sandboxes.open("a")
    ending, printed = await run(sandbox, "echo 你好; echo oops >&2; printf '\\377'; exit 3")
    assert (ending.exit_code, ending.cause) == (3, None)
    assert printed == {"stdout": "你好\n\ufffd", "stderr": "oops\n"}
    ending, _ = await run(sandbox, "sleep 60", seconds=0.2)
    assert ending.cause == "time"


async def test_output_comes_while_the_command_runs_and_it_can_be_interrupted(sandboxes):
    sandbox, printed = await sandboxes.open("a"), asyncio.Queue()
    running = asyncio.create_task(sandbox.exec("echo first; sleep 60", 60, printed.put_nowait, "j"))
    assert (await printed.get()).text == "first\n"
    assert not running.done()
    await (await sandboxes.find("a")).interrupt("j")
    assert (await running).cause == "interrupt"


async def test_files_go_in_and_out_and_a_walk_tells_what_changed(sandboxes):
    sandbox, large = await sandboxes.open("a"), random.Random(1).randbytes(PIECE_BYTES + 5)
    uploads = [
        Upload("d/大 文件", "v1", large),
        Upload("gone", "v2", b""),
        Upload("e", "folder", None),
    ]
    assert await sandbox.upload(each_of(uploads)) == {}
    await run(sandbox, "cp d/* copy; rm gone; ln -s copy link; mkfifo pipe")

    changes = (await sandbox.walk(changed_only=True)).found
    kinds = {found.path: found.kind for found in changes}
    assert kinds == {"copy": "file", "gone": "missing", "link": "other", "pipe": "other"}
    link, copy, pipe = [file async for file in sandbox.download(["link", "copy", "pipe"])]
    assert (link.data, copy.data == large, pipe.data) == (None, True, None)

    await sandbox.settle({"copy": Mark(copy.fingerprint, "v3")}, {"note": "kept"})
    survey = await sandbox.walk()
    stored = {found.path: found.label for found in survey.found if not found.changed}
    assert stored == {"copy": "v3", "d": "folder", "d/大 文件": "v1", "e": "folder"}
    assert survey.memo == {"note": "kept"}


async def test_each_name_has_one_sandbox_until_it_is_closed(sandboxes):
    assert await sandboxes.find("a") is None
    first, same = await asyncio.gather(sandboxes.open("a"), sandboxes.open("a"))
    await run(first, "touch mine")
    assert (await run(same, "ls"))[1]["stdout"] == "mine\n"
    assert (await (await sandboxes.open("b")).walk()).found == ()

    await first.close()
    with pytest.raises(Lost):
        await same.walk()
    assert (await (await sandboxes.open("a")).walk()).found == ()
