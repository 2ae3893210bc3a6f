"""The host's routes, behind one key."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from stepwell.errors import StepwellError, TooLarge, Unauthenticated
from stepwell.local.modelhost import catalog
from stepwell.local.modelhost.chat import Chat, ChatRequest
from stepwell.local.modelhost.embeddings import EmbeddingRequest, Embeddings
from stepwell.local.modelhost.ocr import Ocr, OcrRequest
from stepwell.local.modelhost.problems import UnknownModel, problem, problem_for
from stepwell.local.modelhost.rerank import Rerank, RerankRequest
from stepwell.local.modelhost.store import Store

BODY_BYTES = 64 * 2**20
CLIENT_LEFT = 499

Answer = Callable[[bytes], Coroutine[Any, Any, Response]]


class Host:
    def __init__(self, store: Store, chat: Chat | None) -> None:
        self._chat = chat
        self._embeddings = Embeddings(store)
        self._rerank = Rerank(store)
        self._ocr = Ocr()

    @asynccontextmanager
    async def running(self, _: Starlette) -> AsyncIterator[None]:
        yield
        if self._chat:
            self._chat.close()

    async def health(self, _: bytes) -> Response:
        return JSONResponse({"status": "ok"})

    async def models(self, _: bytes) -> Response:
        chat = [self._chat.name] if self._chat else []
        names = [*chat, *catalog.EMBEDDERS, *catalog.RERANKERS, catalog.OCR]
        models = [
            {"id": name, "object": "model", "created": 0, "owned_by": "local"} for name in names
        ]
        return JSONResponse({"object": "list", "data": models})

    async def complete(self, body: bytes) -> Response:
        request = ChatRequest.model_validate_json(body)
        if request.model == catalog.OCR:
            return await self._ocr.answer(OcrRequest.model_validate_json(body))
        if self._chat is None:
            raise UnknownModel(request.model, [catalog.OCR])
        return await self._chat.answer(request)

    async def embed(self, body: bytes) -> Response:
        return _json(await self._embeddings.answer(EmbeddingRequest.model_validate_json(body)))

    async def rerank(self, body: bytes) -> Response:
        return _json(await self._rerank.answer(RerankRequest.model_validate_json(body)))


def create_app(key: str, host: Host) -> ASGIApp:
    routes = [
        Route("/health", _endpoint(host.health)),
        Route("/v1/models", _endpoint(host.models)),
        Route("/v1/chat/completions", _endpoint(host.complete), methods=["POST"]),
        Route("/v1/embeddings", _endpoint(host.embed), methods=["POST"]),
        Route("/v1/rerank", _endpoint(host.rerank), methods=["POST"]),
    ]
    handled = (StepwellError, ValidationError, HTTPException, ClientDisconnect, Exception)
    app = Starlette(
        routes=routes, exception_handlers=dict.fromkeys(handled, _explain), lifespan=host.running
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _brings(key, Headers(scope=scope)):
            await app(scope, receive, send)
        else:
            refusal = problem_for(Unauthenticated("The model host needs this run's key."))
            await refusal(scope, receive, send)

    return guarded


def _brings(key: str, headers: Headers) -> bool:
    given = headers.get("authorization", "")
    return secrets.compare_digest(given.encode(), f"Bearer {key}".encode())


def _endpoint(answer: Answer) -> Callable[[Request], Awaitable[Response]]:
    """Runs `answer` only for as long as its client waits: the cores are better spent on others."""

    async def endpoint(request: Request) -> Response:
        if int(request.headers.get("content-length", 0)) > BODY_BYTES:
            raise TooLarge(f"A request can be at most {BODY_BYTES // 2**20} MB.")
        answering = asyncio.create_task(answer(await request.body()))
        leaving = asyncio.ensure_future(request.receive())  # Only a disconnect can follow the body.
        try:
            await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
            return answering.result() if answering.done() else Response(status_code=CLIENT_LEFT)
        finally:
            answering.cancel()
            leaving.cancel()

    return endpoint


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, "unknown_url", error.detail)
    return problem_for(error)


def _json(reply: BaseModel) -> Response:
    return Response(reply.model_dump_json(), media_type="application/json")
