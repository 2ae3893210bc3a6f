"""Token counts without a tokenizer. They err high, since they guard windows and budgets."""

from bisect import bisect_right

from stepwell.models.messages import (
    AssistantMessage,
    ChatRequest,
    Message,
    ToolSchema,
    UserMessage,
)

IMAGE_TOKENS = 1600
FRAMING_TOKENS = 4
_BYTES_A_TOKEN = 3


def estimate_tokens(text: str) -> int:
    """A third of a token for a Latin letter, two thirds for a digit, and 4/3 for a CJK one."""
    content = text.encode(errors="replace")
    digits = len(content) - len(content.translate(None, b"0123456789"))
    wide = (len(content) - len(text)) // 2
    return -(-(len(content) + digits + wide) // _BYTES_A_TOKEN)


def clip(text: str, tokens: int) -> str:
    """The longest start of `text` that fits in that many tokens."""
    text = text[: max(tokens, 0) * _BYTES_A_TOKEN]
    if estimate_tokens(text) <= tokens:
        return text
    lengths = range(1, len(text))
    return text[: bisect_right(lengths, tokens, key=lambda end: estimate_tokens(text[:end]))]


def message_tokens(message: Message) -> int:
    tokens = FRAMING_TOKENS + estimate_tokens(message.content)
    if isinstance(message, UserMessage):
        tokens += IMAGE_TOKENS * len(message.images)
    if isinstance(message, AssistantMessage):
        tokens += sum(estimate_tokens(call.name + call.arguments) for call in message.calls)
        tokens += estimate_tokens(message.reasoning) if message.provider_state else 0
    return tokens


def tool_tokens(tool: ToolSchema) -> int:
    return estimate_tokens(tool.model_dump_json())


def request_tokens(request: ChatRequest) -> int:
    tools = sum(map(tool_tokens, request.tools))
    return estimate_tokens(request.system) + tools + sum(map(message_tokens, request.messages))
