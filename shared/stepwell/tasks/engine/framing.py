"""Keeps the system prompt and the tools from crowding the messages out of a narrow window."""

from collections.abc import Sequence

from stepwell.models.messages import ChatRequest, ToolSchema
from stepwell.models.tokens import estimate_tokens, tool_tokens
from stepwell.tasks.engine.fitting import shorten
from stepwell.tasks.tools import AnyTool


def framed(system: str, tools: Sequence[AnyTool], room: int) -> ChatRequest:
    """A request with no messages yet, which leaves them at least a third of `room`.

    It doesn't depend on the messages, so it is the same in each round and providers can cache it.
    """
    share = room * 2 // 3
    schemas = _affordable(tools, max(share - estimate_tokens(system), share // 3))
    system = shorten(system, share - sum(map(tool_tokens, schemas)))
    return ChatRequest(system=system, messages=(), tools=schemas)


def _affordable(tools: Sequence[AnyTool], tokens: int) -> tuple[ToolSchema, ...]:
    """Those that even a small model gets come first, and then as many others as fit."""
    costs = {tool.name: tool_tokens(tool.schema) for tool in tools}
    kept = set()
    for tool in sorted(tools, key=lambda tool: (not tool.for_small_models, costs[tool.name])):
        if costs[tool.name] <= tokens:
            kept.add(tool.name)
            tokens -= costs[tool.name]
    return tuple(tool.schema for tool in tools if tool.name in kept)
