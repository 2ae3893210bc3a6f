"""Providers take only `[A-Za-z0-9_-]{1,64}` as a tool's name, so others travel under an alias."""

import hashlib
import re

from stepwell.models.messages import AssistantMessage, ChatRequest, Message, Reply

LONGEST = 64
_UNFIT = re.compile(r"[^A-Za-z0-9_-]")


def portable(name: str) -> str:
    """The name itself if it fits, and otherwise an alias that is always the same."""
    if 0 < len(name) <= LONGEST and not _UNFIT.search(name):
        return name
    mark = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{_UNFIT.sub('_', name)[: LONGEST - len(mark) - 1]}_{mark}"


class Aliases:
    def __init__(self, request: ChatRequest) -> None:
        self._names = {portable(tool.name): tool.name for tool in request.tools}
        tools = tuple(t.model_copy(update={"name": portable(t.name)}) for t in request.tools)
        messages = tuple(map(_aliased, request.messages))
        self.request = request.model_copy(update={"tools": tools, "messages": messages})

    def restore(self, reply: Reply) -> Reply:
        calls = tuple(
            call.model_copy(update={"name": self._names.get(call.name, call.name)})
            for call in reply.message.calls
        )
        message = reply.message.model_copy(update={"calls": calls})
        return reply.model_copy(update={"message": message})


def _aliased(message: Message) -> Message:
    if not (isinstance(message, AssistantMessage) and message.calls):
        return message
    calls = tuple(call.model_copy(update={"name": portable(call.name)}) for call in message.calls)
    return message.model_copy(update={"calls": calls})
