"""Lets a model that takes no images work from the text in them."""

import re
from collections.abc import Awaitable, Callable

from stepwell.models.errors import Rejected
from stepwell.models.messages import ChatRequest, Image, Message, UserMessage
from stepwell.models.prompts import prompt

_ABOUT_IMAGES = re.compile(r"image|vision|multi-?modal", re.I)


def has_images(request: ChatRequest) -> bool:
    return any(isinstance(m, UserMessage) and m.images for m in request.messages)


def blames_images(error: Rejected) -> bool:
    return bool(_ABOUT_IMAGES.search(error.said))


class Transcripts:
    """Reads each image once, though every round of a turn sends it again."""

    def __init__(self, read: Callable[[Image], Awaitable[str]]) -> None:
        self._read = read
        self._texts: dict[Image, str] = {}

    async def replace_images(self, request: ChatRequest) -> ChatRequest:
        messages = tuple([await self._as_text(message) for message in request.messages])
        return request.model_copy(update={"messages": messages})

    async def _as_text(self, message: Message) -> Message:
        if not (isinstance(message, UserMessage) and message.images):
            return message
        texts = [prompt("image_text").format(text=await self._text(i)) for i in message.images]
        return UserMessage(content="\n\n".join([*texts, message.content]))

    async def _text(self, image: Image) -> str:
        if image not in self._texts:
            try:
                self._texts[image] = await self._read(image) or "(no text)"
            except Rejected:
                # It stays in the history, and would otherwise fail every later turn.
                self._texts[image] = "(the image could not be read)"
        return self._texts[image]
