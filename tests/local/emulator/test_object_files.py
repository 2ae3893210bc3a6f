import pytest

from stepwell.local.emulator.object_files import FileChange, recover


def files(root):
    return {path.name: path.read_text() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("steps_before_the_crash", range(5))
def test_a_crash_while_replacing_an_object_leaves_the_old_one(tmp_path, steps_before_the_crash):
    file, note = tmp_path / "key", tmp_path / "key.meta.json"
    file.write_text("old")
    note.write_text("of old")
    FileChange(file, tmp_path).begin()
    steps = [
        lambda: (tmp_path / "key.tmp").write_text("new"),
        lambda: (tmp_path / "key.tmp").replace(file),
        lambda: (tmp_path / "key.meta.json.tmp").write_text("of new"),
        lambda: (tmp_path / "key.meta.json.tmp").replace(note),
    ]
    for step in steps[:steps_before_the_crash]:
        step()

    recover(tmp_path)

    assert files(tmp_path) in ({"key": "old"}, {"key": "old", "key.meta.json": "of old"})
