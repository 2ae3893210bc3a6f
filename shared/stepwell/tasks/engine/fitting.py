"""Pure ways to make messages smaller. None drops a message, so a call keeps its result."""

import json
from collections.abc import Sequence

from stepwell.models.messages import AssistantMessage, Message, ToolMessage, UserMessage
from stepwell.models.tokens import clip, estimate_tokens, message_tokens

TRIMMED_TOKENS = 120
CUT = "\n[Part of this was left out to fit the context. Say so if it matters.]\n"
IMAGES_CUT = "\n[Its images were left out to fit the context.]"


def size(messages: Sequence[Message]) -> int:
    return sum(map(message_tokens, messages))


def trim_old(messages: Sequence[Message], room: int) -> list[Message]:
    """Shortens tool output and drops images, oldest first, sparing the newest of each."""
    trimmed = list(messages)
    excess = size(messages) - room
    last_reply = _last(messages, AssistantMessage)
    question = _last(messages, UserMessage)
    for index, message in enumerate(messages):
        if excess <= 0:
            break
        if isinstance(message, ToolMessage) and index < last_reply:
            trimmed[index] = _capped(message, TRIMMED_TOKENS)
        elif isinstance(message, UserMessage) and message.images and index < question:
            trimmed[index] = UserMessage(content=message.content + IMAGES_CUT)
        excess -= message_tokens(message) - message_tokens(trimmed[index])
    return trimmed


def squeeze(messages: Sequence[Message], room: int) -> list[Message]:
    """The last resort: cuts the longest texts down to a common length that fits."""
    squeezed, cap = list(messages), room
    while size(squeezed) > room and cap > TRIMMED_TOKENS // 2:
        cap = cap * 7 // 8
        squeezed = [_capped(message, cap) for message in messages]
    return squeezed


def shorten(text: str, tokens: int) -> str:
    """Keeps the start and the end, which is where people and programs put what matters."""
    if estimate_tokens(text) <= tokens:
        return text
    half = max(0, tokens - estimate_tokens(CUT)) // 2
    return clip(text, half) + CUT + clip(text[::-1], half)[::-1]


def _capped(message: Message, tokens: int) -> Message:
    update: dict[str, object] = {"content": shorten(message.content, tokens)}
    if isinstance(message, AssistantMessage):
        update["calls"] = tuple(
            call
            if estimate_tokens(call.arguments) <= tokens
            else call.model_copy(
                update={"arguments": json.dumps({"abridged": shorten(call.arguments, tokens // 2)})}
            )
            for call in message.calls
        )
    return message.model_copy(update=update)


def _last(messages: Sequence[Message], kind: type[Message]) -> int:
    return max((n for n, message in enumerate(messages) if isinstance(message, kind)), default=0)
