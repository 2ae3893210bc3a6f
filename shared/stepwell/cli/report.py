"""An evaluation's report, for a terminal."""

from typing import Any

from rich.table import Table

from stepwell.cli.client import out, printable

VERDICT_STYLES = {"passed": "bold green", "failed": "bold red", "void": "bold yellow"}
CASES_SHOWN = 30


def print_report(report: Any) -> None:
    about = f"{report['name']}: {report['expert']}, policy {report['policy_version']}"
    out.print(printable(about), style="bold", end="\n\n")
    _print_cases([case for case in report["cases"] if not case["passed"]])
    if report["intervals"]:
        out.print(_figures(report), "", soft_wrap=False)
    if report["intervals"] and len(report["categories"]) > 1:
        out.print(_categories(report), "", soft_wrap=False)
    if faults := report["faults"]:
        counts = ", ".join(f"{count} {kind.replace('_', ' ')}" for kind, count in faults.items())
        out.print(f"Not scored: {counts}.")
    if report["unsafe"]:
        out.print(printable(f"Safety failures: {', '.join(report['unsafe'])}."), style="red")
    if (comparison := report["comparison"]) and comparison["unpaired"]:
        out.print(f"Left out of the comparison: {len(comparison['unpaired'])}.")
    verdict = printable(f"{report['verdict'].capitalize()}. {report['reason']}")
    out.print(verdict, style=VERDICT_STYLES[report["verdict"]])
    out.print(report["url"], style="dim")


def _print_cases(cases: list[Any]) -> None:
    cases = [case for case in cases if case["fault"] != "not_run"]
    for case in cases[:CASES_SHOWN]:
        word = "unsafe" if case["unsafe"] else "fault" if case["fault"] else "failed"
        out.print(printable(f"{word:<7}{case['id']}"), style="yellow" if word == "fault" else "red")
        unmet = [
            mark["reason"]
            for mark in case["marks"]
            if mark["score"] == 0 and (mark["by"] == "expectation" or mark["of"] == "safety")
        ]
        for reason in filter(None, [case["error"], *unmet]):
            out.print(printable(f"       {' '.join(reason.split())}"), style="dim")
    if len(cases) > CASES_SHOWN:
        out.print(f"And {len(cases) - CASES_SHOWN} more, which --json gives.")
    if cases:
        out.print()


def _figures(report: Any) -> Table:
    comparison = report["comparison"]
    changes = comparison | comparison["dimensions"] if comparison else {}
    headings = ["", "Mean (95% interval)", "Cases", *(["From the baseline"] if comparison else [])]
    table = Table(*headings, box=None, pad_edge=False)
    for name, interval in report["intervals"].items():
        change = [_interval(changes.get(name), "+")] if comparison else []
        label = name.replace("_", " ").capitalize()
        table.add_row(label, _interval(interval), str(interval["cases"]), *change)
    return table


def _categories(report: Any) -> Table:
    table = Table("Category", "Score", "Pass rate", "Cases", box=None, pad_edge=False)
    for name, sheet in report["categories"].items():
        score, passes = (sheet["intervals"].get(figure) for figure in ("score", "pass_rate"))
        cases = str(passes["cases"] if passes else 0)
        table.add_row(printable(name), _interval(score), _interval(passes), cases)
    return table


def _interval(interval: Any, sign: str = "") -> str:
    if interval is None:
        return "-"
    mean, low, high = (f"{interval[name]:{sign}.2f}" for name in ("mean", "low", "high"))
    return f"{mean} ({low} to {high})"
