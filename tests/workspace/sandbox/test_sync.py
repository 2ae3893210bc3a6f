import asyncio

from stepwell.workspace.sandbox.supplies import Bundle
from tests.support.desk import Desk
from tests.support.provider import Call, Say, rounds

UNTIL_TOLD = "until [ -e /tmp/go ]; do sleep 0.05; done"


async def until_running(bench, path="started"):
    """Returns the conversation's sandbox, once a command in it has made this file."""
    while True:
        sandbox = await bench.harness.app.workspace.sandboxes.find(bench.id)
        if sandbox and path in [found.path for found in (await sandbox.walk()).found]:
            return sandbox
        await asyncio.sleep(0.02)


async def test_a_name_with_spaces_full_width_letters_and_emoji_works_everywhere(bench):
    name = "季度 报告／Ｑ３ 📈 50%#?.txt"
    await bench.put(f"a b/{name}", "数据".encode())
    read, ran = await bench.agent(
        ("read_file", {"path": f"a b/{name}"}), ("exec", {"command": f"cp 'a b/{name}' '{name}'"})
    )
    assert read.endswith("\n数据")
    assert ran == f"[Saved: {name}]"
    download = await bench.person.get(bench.url(name))
    assert download.text == "数据"
    assert "%F0%9F%93%88" in download.headers["content-disposition"]


async def test_only_exec_opens_a_sandbox_and_only_changes_travel(bench, monkeypatch):
    workspace, fetched = bench.harness.app.workspace, []
    await bench.agent(("write_file", {"path": "a", "content": "1"}), ("read_file", {"path": "a"}))
    await bench.put("old/b", b"2")
    assert await workspace.sandboxes.find(bench.id) is None
    assert (await bench.run("cat a old/b; echo 3 > c"))["text"] == "12"

    get = bench.harness.core.blobs.get
    monkeypatch.setattr(
        bench.harness.core.blobs, "get", lambda key: fetched.append(key) or get(key)
    )
    assert (await bench.run("cat a c"))["text"] == "13\n"
    assert fetched == []
    await bench.put("a", b"9")
    await bench.person.ok("DELETE", bench.url("old"))
    assert (await bench.run("cat a; ls"))["text"] == "9a\nc\n"
    assert len(fetched) == 1


async def test_a_lost_sandbox_loses_nothing_even_of_a_failed_command(bench):
    await bench.put("same-size", b"aaa")
    ended = await bench.run("printf bbb > same-size; mkdir -p out/empty; echo x > out/x; exit 1")
    assert (ended["exit_code"], ended["saved"]) == (1, ["out/x", "same-size"])
    await bench.person.ok("DELETE", f"{bench.base}/sandbox")
    assert (await bench.run("cat same-size out/x; ls out"))["text"] == "bbbx\nempty\nx\n"


async def test_a_deletion_or_a_link_in_the_sandbox_changes_nothing_stored(bench):
    for path in ("keep", "swapped", "d/inner"):
        await bench.put(path, b"stored ")
    ended = await bench.run(
        "rm -r keep d; ln -sf /usr/bin/sh swapped; ln -s /usr d; mkfifo pipe; touch 'a\\b'"
    )
    assert ended["saved"] == []
    assert all(name in " ".join(ended["notes"]) for name in ("keep", "swapped", "pipe", "a\\b"))
    assert await bench.paths() == ["d/", "d/inner", "keep", "swapped"]
    after = await bench.run("cat keep swapped d/inner")
    assert (after["text"], after["notes"]) == ("stored " * 3, [])


async def test_an_edit_made_while_a_command_runs_is_not_overwritten(bench):
    await bench.put("plan.md", b"start")
    command = f"printf theirs > plan.md; touch started; {UNTIL_TOLD}"
    running = asyncio.create_task(bench.run(command))
    sandbox = await until_running(bench)
    await bench.put("plan.md", b"mine")
    await sandbox.exec("touch /tmp/go", 10, print)

    copy, _ = (await running)["saved"]
    assert (await bench.get("plan.md"), await bench.get(copy)) == (b"mine", b"theirs")
    assert (await bench.run("cat plan.md"))["text"] == "mine"


async def test_many_new_files_are_saved_even_if_someone_takes_one_name_meanwhile(bench):
    command = "mkdir d; for n in $(seq 40); do echo $n > d/$n; done; touch started"
    running = asyncio.create_task(bench.run(f"{command}; {UNTIL_TOLD}"))
    sandbox = await until_running(bench)
    await bench.put("d/7", b"mine")
    await sandbox.exec("touch /tmp/go", 10, print)
    assert len((await running)["saved"]) == 41
    assert (await bench.get("d/7"), await bench.get("d/1")) == (b"mine", b"1\n")
    assert len([key async for key in bench.harness.core.blobs.keys("files/")]) == 42


async def test_of_files_saved_together_only_those_with_new_bytes_get_a_version(bench):
    await bench.run("echo 1 | tee changed touched")
    assert (await bench.run("echo 2 > changed; touch touched new"))["saved"] == ["changed", "new"]
    versions = {file["path"]: file["version"] for file in await bench.items("files")}
    assert versions == {"changed": 2, "new": 1, "touched": 1}


async def test_stopping_a_task_ends_its_command_and_keeps_what_it_wrote(bench):
    call = Call("exec", {"command": "echo so far > started; sleep 60; touch late"})
    bench.provider.script(rounds(Say(calls=[call]), "Done."))
    task_id = await bench.person.say("Go", bench.id)
    working = bench.harness.run_in_background()
    await until_running(bench)
    await bench.person.ok("POST", f"/api/tasks/{task_id}/stop")
    await working
    assert await bench.get("started") == b"so far\n"
    assert (await bench.run("cat /proc/*/comm | grep -c sleep"))["text"] == "0\n"


async def test_a_skills_scripts_run_and_are_never_saved(bench):
    loads = []

    async def load():
        loads.append(1)
        return {"scripts/hello": b"#!/bin/sh\necho hello"}

    async def supply(conversation, spec):
        return [Bundle("greet", "1", load)]

    bench.harness.app.workspace.supplies.append(supply)
    script = ".skills/greet/scripts/hello"
    for command in (script, f"{script}; echo 'echo changed' > {script}", script):
        assert (await bench.run(command))["text"] == "hello\n"
    assert (await bench.paths(), len(loads)) == ([], 2)


async def test_the_projects_folder_is_there_while_the_conversation_is_in_it(bench):
    harness = bench.harness
    project = (await bench.person.ok("POST", "/api/projects", name="Line 2"))["id"]
    inside = await Desk.open(harness, bench.provider, project_id=project)
    await inside.run("echo shared > @project/note")
    assert await harness.app.workspace.folders.of_project(project).read("note") == b"shared\n"
    await bench.person.ok("DELETE", f"/api/projects/{project}")
    assert (await inside.run("ls"))["text"] == ""
