"""POST /v1/chat/completions, relayed to llama.cpp."""

import re
from collections.abc import AsyncIterator
from typing import Annotated

import httpx2
from pydantic import BaseModel, ConfigDict, Field, JsonValue
from starlette.background import BackgroundTask
from starlette.responses import Response, StreamingResponse

from stepwell.errors import Invalid, StepwellError, Unavailable
from stepwell.local.modelhost.llama import Llama
from stepwell.local.modelhost.on_demand import OnDemand
from stepwell.local.modelhost.problems import ContextExceeded, UnknownModel
from stepwell.local.modelhost.provision import ChatModel
from stepwell.local.modelhost.store import Store

_CONTROL_TOKEN = re.compile(r"<(?=\|\w+\|>)")


class ChatRequest(BaseModel):
    """What we need to know of a request. The rest passes through as it is."""

    model_config = ConfigDict(extra="allow")

    model: str
    messages: Annotated[list[JsonValue], Field(min_length=1)]

    def body(self) -> str:
        """A zero-width space keeps a document's `<|im_start|>` from opening a turn of its own."""
        return _CONTROL_TOKEN.sub("<\u200b", self.model_dump_json())


class _Fault(BaseModel):
    message: str
    type: str = ""
    n_ctx: int = 0
    n_prompt_tokens: int = 0


class _Refusal(BaseModel):
    error: _Fault


class Chat:
    def __init__(self, model: ChatModel, store: Store) -> None:
        self.name = model.name
        self._llama = OnDemand(lambda: Llama(model.gguf(store), model.name))

    async def answer(self, request: ChatRequest) -> Response:
        if request.model != self.name:
            raise UnknownModel(request.model, [self.name])
        client = (await self._llama.get()).client
        reply = await client.send(
            client.build_request("POST", "/v1/chat/completions", content=request.body()),
            stream=True,
        )
        if reply.is_error:
            raise _error_for(reply.status_code, await reply.aread())
        # llama.cpp stops writing when this connection closes, however the response ends.
        return StreamingResponse(
            _relay(reply),
            media_type=reply.headers["content-type"],
            background=BackgroundTask(reply.aclose),
        )

    def close(self) -> None:
        if llama := self._llama.loaded:
            llama.close()


async def _relay(reply: httpx2.Response) -> AsyncIterator[bytes]:
    try:
        async for data in reply.aiter_bytes():
            yield data
    finally:
        await reply.aclose()


def _error_for(status: int, body: bytes) -> StepwellError:
    fault = _Refusal.model_validate_json(body).error
    if fault.type == "exceed_context_size_error":
        return ContextExceeded(fault.n_ctx, fault.n_prompt_tokens)
    if status < 500:
        return Invalid(fault.message)
    if "input is not supported" in fault.message:
        return Invalid("The local chat model reads only text.")
    return Unavailable(fault.message)
