"""What a feature says to models: text files in the `prompts` folder beside its code."""

from functools import cache
from importlib.resources import files


def prompt(package: str, name: str, /, **values: object) -> str:
    return _template(package, name).format(**values)


@cache
def _template(package: str, name: str) -> str:
    return (files(package) / "prompts" / f"{name}.txt").read_text("utf-8").strip()
