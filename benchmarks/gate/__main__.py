"""How often the gate fails a run, by chance and on a true fall: python -m benchmarks.gate"""

import argparse
import random

from stepwell.evaluation.runs.gate import Baseline, compare, rule_on
from stepwell.evaluation.runs.results import CaseOutcome

SIZES = (4, 10, 25, 75, 300)
FALLS = (0, 0.05, 0.1, 0.2, 0.4, 0.8)
USUAL_RATE = 0.8


def played(chances, dice):
    passes = [dice.random() < chance for chance in chances]
    return [
        CaseOutcome(id=str(n), digest="", passed=ok, dimensions={"completion": ok, "efficiency": 1})
        for n, ok in enumerate(passes)
    ]


def fails(size, fall, dice):
    """Most cases nearly always pass or nearly always fail, and some go either way."""
    chances = [dice.betavariate(USUAL_RATE, 1 - USUAL_RATE) for _ in range(size)]
    baseline = Baseline(id="", verdict="passed", cases=played(chances, dice))
    after = played([chance * (1 - fall / USUAL_RATE) for chance in chances], dice)
    return rule_on(after, compare(after, baseline)).verdict == "failed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    trials, dice = parser.parse_args().trials, random.Random(1)
    print("| Cases |", " | ".join(f"Fall of {fall:g}" for fall in FALLS), "|")
    for size in SIZES:
        shares = [sum(fails(size, fall, dice) for _ in range(trials)) / trials for fall in FALLS]
        print(f"| {size} |", " | ".join(f"{share:.0%}" for share in shares), "|")


if __name__ == "__main__":
    main()
