"""Answers that must fit a pydantic type."""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from stepwell.models.adapters.exchange import Ask
from stepwell.models.errors import BadOutput
from stepwell.models.messages import AssistantMessage, ChatRequest, Role, UserMessage
from stepwell.models.prompts import prompt

M = TypeVar("M", bound=BaseModel)

_PROBLEMS_SHOWN = 8


async def ask_for(
    kind: type[M], role: Role, request: ChatRequest, complete: Callable[[Ask], Awaitable[str]]
) -> M:
    # The schema is in the prompt too, since not every provider can enforce one.
    schema = kind.model_json_schema()
    spelled = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    system = f"{request.system}\n\n{prompt('schema').format(schema=spelled)}".strip()
    request = request.model_copy(update={"system": system, "may_call": False})
    text = await complete(Ask(role, request, schema))
    try:
        return _parse(kind, text)
    except ValidationError as error:
        correction = (
            AssistantMessage(content=text or "(nothing)"),
            UserMessage(content=prompt("repair").format(problems=_describe(error))),
        )
    request = request.model_copy(update={"messages": (*request.messages, *correction)})
    try:
        return _parse(kind, await complete(Ask(role, request, schema)))
    except ValidationError:
        raise BadOutput(
            f"The {role} model twice gave an answer that isn't in the form asked for. "
            "An admin can give this role a stronger model."
        ) from None


def _parse(kind: type[M], text: str) -> M:
    """Models wrap their JSON in fences and courtesies."""
    if (start := text.find("{")) >= 0 and not text.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            text = text[start : json.JSONDecoder().raw_decode(text, start)[1]]
    return kind.model_validate_json(text)


def _describe(error: ValidationError) -> str:
    return "\n".join(
        f"- {'.'.join(map(str, problem['loc'])) or 'the answer'}: {problem['msg']}"
        for problem in error.errors()[:_PROBLEMS_SHOWN]
    )
