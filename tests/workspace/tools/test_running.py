from tests.support.desk import Desk


async def test_output_is_logged_as_it_comes_and_the_model_learns_how_it_ended(bench):
    [result] = await bench.agent(("exec", {"command": "echo one; sleep 0.3; echo two > f; exit 2"}))
    events = await bench.person.events(bench.task_id)
    assert [data["text"] for _, kind, data in events if kind == "tool_log"] == ["one\n"]
    assert result == "one\n[Exit code 2.]\n[Saved: f]"


async def test_runaways_are_stopped_and_the_task_goes_on(bench):
    hog = "python3 -c \"import time; x = b'x' * 110_000_000; time.sleep(30)\""
    loop, flood, greedy, memory, forks, disk, after = await bench.agent(
        ("exec", {"command": "trap '' TERM; while :; do sleep 0.1; done", "timeout": 1}),
        ("exec", {"command": "yes"}),
        ("exec", {"command": "python3 -c 'bytearray(10**10)'"}),
        ("exec", {"command": f"{hog} & {hog}; wait"}),
        # Past the watched limit, but short of the kernel's, whose refusal would race the watch.
        ("exec", {"command": "for n in $(seq 40); do sleep 30 & done; wait"}),
        ("exec", {"command": "head -c 100000000 /dev/zero > big; rm big"}),
        ("exec", {"command": "ls /proc | grep -c '^[0-9]'"}),
    )
    assert "time limit" in loop
    assert "printed too much" in flood and len(flood) < 25_000
    assert "MemoryError" in greedy
    assert "more memory" in memory
    assert "too many processes" in forks
    assert "No space left" in disk
    assert int(after) <= 4


async def test_with_no_sandbox_exec_says_why(desk):
    [result] = await desk.agent(("exec", {"command": "echo hi"}))
    state = await desk.person.ok("GET", f"{desk.base}/sandbox")
    assert (state["available"], state["reason"]) == (False, result)
    assert "has no sandbox" in result


async def test_switching_exec_off_stops_every_way_to_run_code(bench):
    await bench.person.ok("PUT", "/api/tools/exec", permission="deny")
    [result] = await bench.agent(("run_notebook", {"path": "a.ipynb", "cells": [{"source": "1"}]}))
    assert "switched off" in result
    for route, body in (("commands", {"command": "ls"}), ("notebook/runs", {"path": "a.ipynb"})):
        assert (await bench.person.post(f"{bench.base}/{route}", json=body)).status_code == 403


async def test_nobody_else_can_run_or_stop_anything_in_a_conversation(bench):
    other = Desk(bench.harness, bench.provider, await bench.harness.member(), bench.id)
    notebook = {"path": "a.ipynb"}
    bodies = {"commands": {"command": "ls"}, "commands/1/interrupt": None}
    bodies |= {f"notebook/{verb}": notebook for verb in ("runs", "interrupt", "restart")}
    for route, body in (bodies | {"notebook/edits": notebook | {"edits": []}}).items():
        assert (await other.person.post(f"{other.base}/{route}", json=body)).status_code == 404
    assert (await other.person.delete(f"{other.base}/sandbox")).status_code == 404
