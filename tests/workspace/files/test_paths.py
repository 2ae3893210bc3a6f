import posixpath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepwell.errors import Invalid
from stepwell.workspace.files.paths import normal


@pytest.mark.parametrize(
    "path",
    [
        "../x",
        "a/../../x",
        "/etc/passwd",
        "a\\..\\x",
        "",
        "./",
        "a\0b",
        "@project/x",
        "é" * 200,
        "\ufffd",
    ],
)
def test_a_path_that_leaves_the_folder_or_names_nothing_is_refused(path):
    with pytest.raises(Invalid):
        normal(path)


def test_accents_have_one_spelling_and_full_width_letters_keep_theirs():
    assert normal("./cafe\u0301//ＡＢ．txt") == "caf\u00e9/ＡＢ．txt"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab./\\ \u0301．／\n", max_size=10))
def test_an_accepted_path_is_inside_the_folder_and_stays_as_it_is(text):
    try:
        path = normal(text)
    except Invalid:
        return
    assert posixpath.normpath(f"/folder/{path}") == f"/folder/{path}"
    assert normal(path) == path
