"""Finds template.yaml, statemachines/, functions/ and examples/."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel, a checkout, and Lambda's layer (made from shared/, which links to examples/).
HOMES = (PACKAGE / "stack", PACKAGE.parent.parent, PACKAGE.parent)


def asset(name: str) -> Path:
    for home in HOMES:
        if (home / name).exists():
            return home / name
    raise FileNotFoundError(f"This installation of Stepwell lacks {name}. Install it again.")
