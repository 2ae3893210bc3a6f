import json
import subprocess
import sys

import pytest

from stepwell.assets import asset
from stepwell.experts.skills.builtin import builtin_folders
from tests.support.provider import Call, Say

SKILLS = asset("examples") / "skills"


def run(script, *arguments, text=None):
    command = [sys.executable, SKILLS / script, *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True)


def test_every_folder_is_a_valid_skill_of_its_own_name():
    assert list(builtin_folders()) == sorted(folder.name for folder in SKILLS.iterdir())


@pytest.mark.parametrize(("delimiter", "start"), [(",", ""), (";", "\ufeff")])
def test_the_profile_finds_what_is_wrong_with_a_table(tmp_path, delimiter, start):
    rows = ["city,sales", *(f"Oslo,{n}" for n in range(10, 20))]
    rows += ["oslo,9000", "Oslo,10", "Bergen,", "Bergen,ten"]
    (tmp_path / "t.csv").write_text(start + "\r\n".join(rows).replace(",", delimiter), "utf-8")
    lines = run("profile-table/scripts/profile_table.py", tmp_path / "t.csv").stdout.splitlines()
    assert lines[0] == "14 rows, 2 columns, 1 repeated, 0 of another length"
    assert lines[1].startswith("city: ")
    assert lines[1].endswith("spelt in several ways: 'Oslo', 'oslo'")
    assert lines[2] == (
        "sales: 1 empty, 12 distinct; min 10, median 14.5, max 9000; 1 far from the rest: 9000.0; "
        "1 not plain numbers, and left out above: 'ten'"
    )


def test_the_profile_gives_no_figures_for_numbers_that_it_cannot_be_sure_of(tmp_path):
    (tmp_path / "t.csv").write_text("id;sales\n1;10\n2;1.400\n3;12,5\n")
    output = run("profile-table/scripts/profile_table.py", tmp_path / "t.csv").stdout
    assert "sales: 0 empty, 3 distinct; no figures" in output


async def test_the_model_loads_a_skill_and_runs_its_script(sandbox_harness, provider):
    admin = sandbox_harness.admin
    conversation = await admin.conversation()
    await admin.put(f"/api/conversations/{conversation}/files/FILE", content="n\n1\n3\n")

    def follow(request):
        command = request.results[0].split("```sh")[1].split("```")[0]
        return Say(calls=[Call("exec", {"command": command})])

    load = Say(calls=[Call("load_skill", {"name": "profile-table"})])
    provider.script(lambda r: follow(r) if r.round == 1 else "Done." if r.round else load)
    await sandbox_harness.ask("What is in the file?", conversation)
    assert "min 1, median 2, max 3" in provider.chats()[-1].results[1]


def test_weighing_names_the_winner_and_what_would_change_it():
    scores = {"Buy": {"cost": 2, "speed": 5}, "Build": {"cost": 4, "speed": 1}}
    given = json.dumps({"weights": {"cost": 3, "speed": 1}, "scores": scores})
    assert run("decision-memo/scripts/weigh.py", text=given).stdout.splitlines()[:4] == [
        "Build: 3.25",
        "Buy: 2.75",
        "Best: Build",
        "If the weight of cost is halved, the best is Buy.",
    ]
