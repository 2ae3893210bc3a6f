import pytest

from stepwell.errors import Invalid, Unavailable
from stepwell.local import instance
from stepwell.local.folder import DataFolder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))


def test_the_admin_key_is_made_once(tmp_path):
    folder = DataFolder(tmp_path / "new" / "数据 folder")
    with folder.claimed():
        first = folder.admin_key()
    with folder.claimed():
        assert folder.admin_key() == first


@pytest.mark.parametrize("text", ["", "short", "sixteen or more, but spaced"])
def test_an_unusable_admin_key_is_refused(tmp_path, text):
    (tmp_path / "admin-key").write_text(text)
    with pytest.raises(Invalid, match="Delete the file"):
        DataFolder(tmp_path).admin_key()


def test_a_folder_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "stepwell-format").write_text("2\n")
    with pytest.raises(Invalid, match="has format 2"), DataFolder(tmp_path).claimed():
        pass


def test_someone_elses_files_are_never_taken_for_ours(tmp_path):
    (tmp_path / "scratch").mkdir()
    with pytest.raises(Invalid, match="already holds 'scratch'"), DataFolder(tmp_path).claimed():
        pass


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    folder = DataFolder(tmp_path / "file")
    with pytest.raises(Unavailable, match="file can't be used"), folder.claimed():
        pass


def test_clients_find_an_instance_in_any_folder_while_it_runs(tmp_path):
    folder = DataFolder(tmp_path / "elsewhere")
    with folder.claimed(), instance.announced(folder, "http://127.0.0.1:1"):
        assert instance.find() == ("http://127.0.0.1:1", folder.admin_key())
    assert instance.find() is None


def test_the_key_of_a_killed_instance_is_not_offered_to_its_old_port(tmp_path):
    folder = DataFolder(instance.default_folder())
    with folder.claimed():
        folder.instance_file.write_text('{"url": "http://127.0.0.1:1"}')
    assert instance.find() is None
