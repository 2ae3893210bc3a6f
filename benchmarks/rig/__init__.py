"""Gives the real stack's task workers two tools whose runs can be counted from outside.

Python imports `sitecustomize` at its start, so naming this folder in PYTHONPATH is enough.
"""

from pathlib import Path


def rigged(folder):
    """The environment for a `Stack`. The workers append to files in `folder`."""
    return {"PYTHONPATH": str(Path(__file__).parent), "STEPWELL_RIG_FOLDER": str(folder)}


def lines(folder, name):
    path = Path(folder) / name
    return path.read_text().splitlines() if path.exists() else []
