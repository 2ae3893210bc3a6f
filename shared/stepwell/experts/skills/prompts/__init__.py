"""What the model is told about skills."""

from functools import cache
from importlib.resources import files


@cache
def template(name: str) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text("utf-8").strip()
