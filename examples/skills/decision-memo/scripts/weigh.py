"""Ranks options by weighted score, and shows which change of one weight would alter the winner.

Reads {"weights": {criterion: number}, "scores": {option: {criterion: number}}} on standard input.
"""

import json
import sys

Numbers = dict[str, float]


def totals(weights: Numbers, scores: dict[str, Numbers]) -> Numbers:
    whole = sum(weights.values())
    return {
        option: round(sum(weights[name] * marks[name] for name in weights) / whole, 9)
        for option, marks in scores.items()
    }


def leaders(found: Numbers) -> str:
    return " and ".join(option for option, total in found.items() if total == max(found.values()))


def main() -> None:
    try:
        given = json.load(sys.stdin)
        weights, scores = given["weights"], given["scores"]
        found = totals(weights, scores)
    except (ValueError, KeyError, TypeError, ZeroDivisionError) as error:
        sys.exit(f"Give weights, and every option's score on every criterion. At fault: {error}")
    for option in sorted(found, key=found.__getitem__, reverse=True):
        print(f"{option}: {found[option]:.2f}")
    print(f"Best: {leaders(found)}")
    upsets = [
        f"If the weight of {name} is {verb}, the best is {best}."
        for name, weight in weights.items()
        for verb, factor in (("halved", 0.5), ("doubled", 2))
        if (best := leaders(totals(weights | {name: weight * factor}, scores))) != leaders(found)
    ]
    print("\n".join(upsets) or "That holds when any one weight is halved or doubled.")


if __name__ == "__main__":
    main()
