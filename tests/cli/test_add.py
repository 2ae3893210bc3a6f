import json

import pytest

from stepwell.cli.gathering import gather
from stepwell.errors import Invalid


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


@pytest.fixture
def cli(stack):
    env = {"STEPWELL_API_KEY": stack.new_user().api_key}
    return lambda *arguments: stack.cli(*arguments, env=env)


def test_hidden_and_system_files_are_passed_over_unless_named(tmp_path):
    names = ["a.md", "sub/b.md", ".env", ".git/config", "Thumbs.db", "~$a.docx", "node_modules/x"]
    make(tmp_path / "docs", dict.fromkeys(names, "text"))
    files = gather([tmp_path / "docs/sub/..", tmp_path / "docs", tmp_path / "docs/.env"])
    assert [file.path for file in files] == ["docs/a.md", "docs/sub/b.md", ".env"]


def test_two_files_that_would_share_a_path_are_refused(tmp_path):
    make(tmp_path, {"one/a.md": "1", "two/a.md": "2"})
    with pytest.raises(Invalid, match=r"both become a\.md"):
        gather([tmp_path / "one/a.md", tmp_path / "two/a.md"])


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(Invalid, match="absent"):
        gather([tmp_path / "absent"])


def test_a_folder_is_added_and_any_failure_gives_exit_1(cli, tmp_path):
    large = f"<html><body><p>Herons wade.</p><!--{'x' * 4_000_000}--></body></html>"
    make(tmp_path / "docs", {"a.md": "Otters swim.", "b.html": large, "c.pdf": "%PDF-1.7 cut"})
    first = cli("add", tmp_path / "docs", "--collection", "river")
    assert first.returncode == 1
    assert "2 ready, 1 failed" in first.stdout and "docs/c.pdf: " in first.stderr

    (tmp_path / "docs/c.pdf").unlink()
    second = cli("add", tmp_path / "docs", "--collection", "river", "--json")
    assert second.returncode == 0, second.stderr
    assert json.loads(second.stdout).items() >= {"ready": 2, "unchanged": 2, "failed": 0}.items()


def test_the_example_is_installed_once_then_rebuilt_and_deleted(cli):
    assert "stepwell ask " in cli("example").stdout
    example = json.loads(cli("example", "--json").stdout)
    assert example["counts"] == {"indexing": 0, "ready": 5, "failed": 0}
    assert "private" in cli("collections", "list").stdout

    assert "now uses embedded search" in cli("collections", "rebuild", "example").stdout
    refused = cli("collections", "move", "example", "--to", "opensearch")
    assert refused.returncode == 1 and "OpenSearch" in refused.stderr

    assert cli("collections", "delete", "example").returncode == 1
    assert cli("collections", "delete", "example", "--yes").returncode == 0
    assert "No collection is named" in cli("collections", "rename", "example", "other").stderr
