import asyncio
import base64

import nbformat

from tests.workspace.sandbox.test_sync import until_running

PATH = "work/study.ipynb"
# pandas and matplotlib take seconds to load. journeys/test_failed_batch.py draws with them.
TABLE = """from IPython.display import HTML, Image
sales = open('sales.csv').read()
print('read')
HTML(f'<table>{sales}</table>')"""
CHART = """open('n.png', 'wb').write(b'\\x89PNG' + sales.encode())
Image('n.png')"""


async def run(bench, source, cell_id):
    """Adds a cell as a person would, runs it, and returns it with how the run ended."""
    edit = {"op": "insert", "id": cell_id, "source": source}
    await bench.post("notebook/edits", path=PATH, edits=[edit])
    *_, cell, ended = await bench.stream("notebook/runs", path=PATH, cell_ids=[cell_id])
    return cell["cell"], ended


async def test_the_agent_and_a_person_share_a_kernel_with_tables_charts_and_errors(bench):
    await bench.put("work/sales.csv", "城市,n\n北京,2\n上海,5\n".encode())
    cells = [
        {"type": "markdown", "source": "# Sales"},
        {"source": TABLE},
        {"source": "1 / 0"},
        {"source": "print('never')"},
    ]
    [result] = await bench.agent(("run_notebook", {"path": PATH, "cells": cells}))
    assert "read\n" in result and "ZeroDivisionError" in result
    assert "never" not in result and "\x1b" not in result

    cell, ended = await run(bench, CHART, "chart")
    [image] = [output["image"] for output in cell["outputs"] if output["type"] == "display"]
    assert base64.b64decode(image.removeprefix("data:image/png;base64,")).startswith(b"\x89PNG")
    assert (cell["execution_count"], ended["saved"]) == (3, ["work/n.png", PATH])

    stored = nbformat.reads((await bench.get(PATH)).decode(), as_version=4)
    nbformat.validate(stored)
    printed, table = stored.cells[1].outputs
    assert (printed.text, "上海" in table.data["text/html"]) == ("read\n", True)
    assert stored.cells[2].outputs[0].ename == "ZeroDivisionError"


async def test_an_interrupt_keeps_the_variables_and_a_restart_or_a_crash_does_not(bench):
    source = "x = 42\nimport time\nopen('started', 'w').close()\ntime.sleep(60)"
    running = asyncio.create_task(run(bench, source, "slow"))
    await until_running(bench, "work/started")
    assert "already running" in (await bench.stream("notebook/runs", path=PATH))[-1]["detail"]
    await bench.post("notebook/interrupt", path=PATH)
    cell, ended = await running
    assert (cell["outputs"][0]["name"], ended["stopped"]) == ("KeyboardInterrupt", "Interrupted.")
    assert (await run(bench, "x", "kept"))[0]["outputs"][0]["text"] == "42"

    await bench.post("notebook/restart", path=PATH)
    cell, ended = await run(bench, "x", "forgotten")
    assert cell["outputs"][0]["name"] == "NameError"
    assert "kernel is new" in ended["notes"][0]
    _, ended = await run(bench, "import os; os._exit(1)", "crash")
    assert (ended["stopped"], ended["ok"]) == ("The kernel died.", False)
