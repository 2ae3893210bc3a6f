import json

import nbformat
import pytest

OLD = {
    "nbformat": 4,
    "nbformat_minor": 2,
    "metadata": {"colab": {"name": "kept"}},
    "cells": [
        {"cell_type": "markdown", "metadata": {"tags": ["intro"]}, "source": ["# 标题\n", "text"]},
        {
            "cell_type": "code",
            "metadata": {},
            "source": "print(1)",
            "execution_count": 1,
            "outputs": [{"output_type": "stream", "name": "stdout", "text": ["1\n"]}],
        },
    ],
}


async def edit(desk, *edits):
    body = {"path": "a.ipynb", "edits": edits}
    return await desk.person.post(f"{desk.base}/notebook/edits", json=body)


async def test_an_older_notebook_can_be_edited_and_keeps_what_others_put_in_it(desk):
    await desk.put("a.ipynb", json.dumps(OLD).encode("utf-8-sig"))
    first, second = (await desk.person.ok("GET", f"{desk.base}/notebook?path=a.ipynb"))["cells"]
    assert first["source"] == "# 标题\ntext"
    await edit(
        desk,
        {"op": "insert", "source": "new", "before": second["id"]},
        {"op": "move", "id": first["id"]},
        {"op": "change", "id": second["id"], "source": "print(2)", "was": "print(1)"},
    )
    saved = nbformat.reads((await desk.get("a.ipynb")).decode(), as_version=4)
    nbformat.validate(saved)
    assert [cell.source for cell in saved.cells] == ["new", "print(2)", "# 标题\ntext"]
    assert (saved.metadata.colab.name, saved.cells[2].metadata.tags) == ("kept", ["intro"])
    [read] = await desk.agent(("read_file", {"path": "a.ipynb"}))
    assert f"--- code cell {second['id']}\nprint(2)\n--- its output\n1" in read


async def test_a_change_to_a_cell_that_someone_else_changed_makes_none_of_the_edits(desk):
    await edit(desk, {"op": "insert", "id": "a", "source": "theirs"})
    late = {"op": "change", "id": "a", "source": "mine", "was": "original"}
    assert (await edit(desk, {"op": "insert"}, late)).status_code == 409
    assert [cell["source"] for cell in (await edit(desk)).json()["cells"]] == ["theirs"]


@pytest.mark.parametrize("content", [b"not json", b'{"nbformat": 3, "worksheets": []}'])
async def test_a_file_that_is_no_notebook_is_refused_and_left_alone(desk, content):
    await desk.put("a.ipynb", content)
    refusal = await edit(desk, {"op": "insert"})
    assert (refusal.status_code, await desk.get("a.ipynb")) == (422, content)
