"""Upload a log and a CSV, ask why a batch failed, and get a chart, a notebook and a Word report.

The stack and the sandbox are real. The scripted model only copies what its code prints.
"""

import io
import json
import re

import docx
from PIL import Image

from tests.support import viewer
from tests.support.provider import Call, Say

STAGES = ("import", "validate", "settle")
JOBS = [(n, STAGES[n % 3], n % 25 == 0 or (n % 3 == 2 and n > 60)) for n in range(120)]
CSV = "job,stage,failed\n" + "".join(f"{n},{stage},{failed:d}\n" for n, stage, failed in JOBS)
LOG = "".join(
    f"ERROR job {n}: {'pool exhausted' if n % 25 else 'bad record'}\n"
    if failed
    else f"INFO job {n}\n"
    for n, _, failed in JOBS
)

COUNT_ERRORS = """echo 'Reading the log'; sleep 0.5
grep ERROR 'night batch.log' | cut -d: -f2 | sort | uniq -c | sort -rn"""
CELLS = [
    {"type": "markdown", "source": "# Failures by stage"},
    {"source": "import pandas as pd\njobs = pd.read_csv('作业.csv')"},
    {
        "source": "failed = jobs.groupby('stage').failed.sum()\n"
        "failed.to_csv('by-stage.csv')\nprint('Worst:', failed.idxmax())\n"
        "failed.plot.barh(figsize=(6, 2)).figure.savefig('failures.png', bbox_inches='tight')"
    },
]


def investigate(request):
    if request.round == 0:
        return Say(calls=[Call("exec", {"command": COUNT_ERRORS})])
    if request.round == 1:
        return Say(calls=[Call("run_notebook", {"path": "analysis.ipynb", "cells": CELLS})])
    count, error = re.search(r"(\d+)  ([a-z ]+)", request.results[0]).groups()
    stage = re.search(r"Worst: (\w+)", request.results[1])[1]
    finding = f"{count} jobs failed with “{error}”, mostly at the {stage} stage."
    if request.round == 2:
        sections = [
            {"heading": "Cause", "text": f"{finding}\n\n![Failures by stage](failures.png)"},
            {"heading": "Figures", "table": {"file": "by-stage.csv"}},
        ]
        report = {"path": "report.docx", "title": "Why the batch failed", "sections": sections}
        return Say(calls=[Call("create_artifact", report)])
    return finding


def test_a_failed_batch_is_explained_with_a_chart_a_notebook_and_a_report(stack, provider):
    provider.script(investigate, role="chat")
    client = stack.client()
    here = f"/api/conversations/{client.post('/api/conversations', json={}).json()['id']}"
    for name, text in (("night batch.log", LOG), ("作业.csv", CSV)):
        client.put(f"{here}/files/{name}", content=text).raise_for_status()

    sent = client.post(f"{here}/messages", json={"content": "Why did the batch fail?"}).json()
    events = [(kind, data) for _, kind, data in viewer.events(client, sent)]

    def of(kind):
        return [data for each, data in events if each == kind]

    def file(path):
        return io.BytesIO(client.get(f"{here}/files/{path}").raise_for_status().content)

    assert [ended["output"] for ended in of("tool_end") if not ended["ok"]] == []
    finding = "20 jobs failed with “pool exhausted”, mostly at the settle stage."
    assert of("done")[0]["answer"] == finding
    assert of("tool_log")[0]["text"] == "Reading the log\n", "it shows before the command ends"

    assert Image.open(file("failures.png")).width > 400
    outputs = json.load(file("analysis.ipynb"))["cells"][-1]["outputs"]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    [artifact] = of("artifact")
    report = docx.Document(file(artifact["path"]))
    assert finding in [paragraph.text for paragraph in report.paragraphs]
    assert len(report.inline_shapes) == 1
    assert [cell.text for cell in report.tables[0].columns[1].cells] == ["failed", "2", "21", "2"]


def test_the_command_line_names_the_files_that_were_made(stack, provider):
    made = Call("create_artifact", {"path": "note.html", "markdown": "Hello"})
    provider.script(lambda r: "Here it is." if r.round else Say(calls=[made]), role="chat")
    printed = stack.cli("ask", "Write a note").stdout
    assert printed.split()[-1] == "note.html" and f"{stack.url}/c/" in printed
