import ast
import re
import subprocess
import sys
from pathlib import Path

import stepwell

PACKAGE = Path(stepwell.__file__).parent

# The text comes from the arguments, so that no line of source holds it.
FAILING_FUNCTION = """
import logging, sys, types, warnings
from pydantic import BaseModel
from stepwell.wiring.handlers import lambda_handler

class Event(BaseModel):
    task_id: str

async def work(event, deadline):
    text = sys.argv[1]
    warnings.warn(text)
    logging.getLogger("library").error("Bad input: %s", text, extra={"body": text})
    try:
        int(text)
    except ValueError as error:
        raise ExceptionGroup(text, [KeyError(text)]) from error

context = types.SimpleNamespace(get_remaining_time_in_millis=lambda: 1000)
lambda_handler(Event, work)({"task_id": "t1"}, context)
"""


def test_a_failing_function_logs_types_and_places_but_no_text():
    command = [sys.executable, "-c", FAILING_FUNCTION, "my diagnosis"]
    result = subprocess.run(command, capture_output=True, text=True)
    logged = result.stdout + result.stderr

    assert result.returncode == 1 and "my diagnosis" not in logged
    for kept in ("ValueError", "KeyError", "in work", '"task_id":"t1"', "from library", '"Faults"'):
        assert kept in logged
    assert logged.count("A fault") == 1


def test_the_package_logs_fixed_messages_and_never_an_errors_text():
    calls = [
        (f"{path.relative_to(PACKAGE)}:{node.lineno}", node)
        for path in PACKAGE.rglob("*.py")
        if re.search(r"telemetry import .*\blog\b", source := path.read_text())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("log.")
    ]
    assert len(calls) > 5
    for place, call in calls:
        assert [type(argument) for argument in call.args] == [ast.Constant], place
        for field in (keyword for keyword in call.keywords if keyword.arg != "exc_info"):
            assert not re.match(r"(str|repr)\(|f['\"]|error$", ast.unparse(field.value)), place
