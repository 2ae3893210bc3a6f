"""Finds template.yaml, statemachines/, functions/ and examples/."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def asset(name: str) -> Path:
    """A wheel carries these inside the package. A checkout keeps them at its root."""
    bundled = PACKAGE / "stack"
    return (bundled if bundled.is_dir() else PACKAGE.parents[1]) / name
