import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepwell.errors import Invalid, TooLarge
from stepwell.experts.packing.zips import MAX_UNPACKED_BYTES, read_folder, unzip, zipped
from tests.support.skills import zip_of

quick = settings(max_examples=80, derandomize=True, deadline=None)
PIECES = st.sampled_from(["a", "技", ".", "..", "/", "\\", "C:", " ", "\n"])


@pytest.mark.parametrize("name", ["../x", "a/../../x", "a/../b/x", "/x", "a\\..\\x", "C:\\x"])
def test_an_entry_that_leaves_its_folder_refuses_the_zip(name):
    with pytest.raises(Invalid, match="inside the folder"):
        unzip(zip_of({"a/SKILL.md": "", name: "x"}))


@quick
@given(st.lists(st.lists(PIECES, min_size=1, max_size=6).map("".join), max_size=3))
def test_whatever_is_accepted_stays_inside_and_packs_again(names):
    try:
        files = unzip(zip_of(dict.fromkeys(names, "x")))
    except Invalid:
        return
    assert all({"", ".", ".."}.isdisjoint(path.split("/")) and "\\" not in path for path in files)
    assert unzip(zipped(files)) == files


@quick
@given(st.integers(0, 200), st.integers(0, 255))
def test_a_damaged_zip_never_gives_other_bytes(at, value):
    data = bytearray(zipped({"a.md": b"some text " * 20}))
    data[at % len(data)] = value
    try:
        files = unzip(bytes(data))
    except Invalid:
        return
    assert set(files.values()) <= {b"some text " * 20}


def test_a_link_is_refused_in_a_zip_and_on_a_disk(tmp_path):
    link = zipfile.ZipInfo("a/key")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with pytest.raises(Invalid, match="a/key is a link"):
        unzip(zip_of({link: "../secret"}))
    (tmp_path / "key").symlink_to(tmp_path / "secret")
    with pytest.raises(Invalid, match="key is a link"):
        read_folder(tmp_path)


def test_hidden_files_on_a_disk_stay_there(tmp_path):
    for name in (".env", "kept.md"):
        (tmp_path / name).write_text("x")
    assert list(read_folder(tmp_path)) == ["kept.md"]


def test_zips_from_windows_and_macos_read_like_any_other():
    files = {"a\\说明.md": "x", "__MACOSX/a/._说明.md": "junk", "a/.DS_Store": "junk", "a/": ""}
    assert unzip(zip_of(files)) == {"a/说明.md": b"x"}


def test_a_zip_that_would_swell_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="32 MB"):
        unzip(zip_of({"big": bytes(MAX_UNPACKED_BYTES + 1)}))
