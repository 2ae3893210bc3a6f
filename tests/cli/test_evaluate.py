"""The gate, through the command and the real state machines."""

import json

from tests.support.provider import Fail

GOLD = """
expert: sorter
cases:
  - {id: lost, input: My card is gone, expect: {equals: lost}}
  - {id: pin, input: I forgot my pin, expect: {equals: pin}}
"""
INSTRUCTIONS = "Reply with one label."


def sort(request):
    if INSTRUCTIONS not in request.system:
        return "Sorry to hear that."
    return "pin" if "pin" in request.question else "lost"


def test_the_gate_passes_the_same_prompt_fails_a_broken_one_and_is_void_with_no_provider(
    stack, provider, tmp_path
):
    owner, gold, baseline = stack.new_user(), tmp_path / "gold.yaml", tmp_path / "baseline.json"
    for name, instructions in (("sorter", INSTRUCTIONS), ("broken-sorter", "Be kind.")):
        expert = {"name": name, "instructions": instructions, "tools": []}
        owner.post("/api/experts", json=expert).raise_for_status()
    gold.write_text(GOLD)
    provider.script(sort)

    def evaluate(*options):
        return stack.cli("eval", gold, *options, env={"STEPWELL_API_KEY": owner.api_key})

    first = evaluate("--json")
    report = json.loads(first.stdout)
    assert (first.returncode, report["score"], report["dimensions"]["completion"]) == (0, 1, 1)
    assert {"id": "lost", "passed": True, "score": 1, "error": None}.items() <= report["cases"][
        0
    ].items()
    baseline.write_text(first.stdout)

    assert evaluate("--baseline", baseline).returncode == 0
    broken = evaluate("--baseline", baseline, "--expert", "broken-sorter")
    assert broken.returncode == 1
    assert (
        'The answer is not "lost".' in broken.stdout and "pass rate fell by 1.00" in broken.stdout
    )

    provider.script(Fail(503, retry_after=0))
    down = evaluate("--baseline", baseline)
    assert (down.returncode, "2 of 2 cases could not be scored" in down.stdout) == (2, True)
    assert evaluate("--baseline", gold).returncode == 3
