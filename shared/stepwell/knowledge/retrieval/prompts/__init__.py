"""What the knowledge feature says to models and users. Each text is a file in this folder."""

from functools import cache
from importlib.resources import files

from stepwell.models.messages import ChatRequest, UserMessage


def prompt(name: str, **values: object) -> str:
    return _template(name).format(**values)


def request(system: str, content: str, max_tokens: int | None = None) -> ChatRequest:
    messages = (UserMessage(content=content),)
    return ChatRequest(system=system, messages=messages, max_tokens=max_tokens)


@cache
def _template(name: str) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text("utf-8").strip()
