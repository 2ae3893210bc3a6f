"""The `ocr` chat model: it answers with the text of the images that it is shown."""

import asyncio
import base64
import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from pydantic import BaseModel
from starlette.responses import JSONResponse, Response

from stepwell.errors import Invalid
from stepwell.local.modelhost.catalog import OCR
from stepwell.local.modelhost.on_demand import OnDemand

if TYPE_CHECKING:
    from stepwell.local.modelhost.image_text import ImageReader


class ImageUrl(BaseModel):
    url: str

    def decode(self) -> bytes:
        header, _, data = self.url.partition(";base64,")
        if not header.startswith("data:") or not data:
            raise Invalid("Send an image as a base64 data URL. The model host fetches nothing.")
        try:
            return base64.b64decode(data)
        except ValueError as error:
            raise Invalid("The image's data URL isn't valid base64.") from error


class Part(BaseModel):
    image_url: ImageUrl | None = None


class Message(BaseModel):
    content: list[Part] | str | None = None


class OcrRequest(BaseModel):
    messages: list[Message]
    stream: bool | None = None

    def images(self) -> list[bytes]:
        contents = [each.content for each in self.messages if isinstance(each.content, list)]
        return [part.image_url.decode() for parts in contents for part in parts if part.image_url]


class Ocr:
    def __init__(self) -> None:
        self._reader = OnDemand(_load)
        self._thread = ThreadPoolExecutor(1)  # One page uses every core, and much memory.

    async def answer(self, request: OcrRequest) -> Response:
        images = request.images()
        if not images:
            raise Invalid(f"The {OCR} model reads images, and the messages have none.")
        reader = await self._reader.get()
        loop = asyncio.get_running_loop()
        texts = [await loop.run_in_executor(self._thread, reader.read, image) for image in images]
        return _completion("\n\n".join(filter(None, texts)), stream=bool(request.stream))


def _completion(text: str, stream: bool) -> Response:
    message = {"role": "assistant", "content": text}
    completion = {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion.chunk" if stream else "chat.completion",
        "created": int(time.time()),
        "model": OCR,
        "choices": [
            {"index": 0, "delta" if stream else "message": message, "finish_reason": "stop"}
        ],
        "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
    }
    if not stream:
        return JSONResponse(completion)
    events = f"data: {json.dumps(completion)}\n\ndata: [DONE]\n\n"
    return Response(events, media_type="text/event-stream")


def _load() -> "ImageReader":
    from stepwell.local.modelhost.image_text import ImageReader

    return ImageReader()
