"""POST /v1/embeddings, as OpenAI serves it."""

import base64
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from stepwell.errors import Invalid
from stepwell.local.modelhost.catalog import EMBEDDERS, Encoder
from stepwell.local.modelhost.lanes import Lane
from stepwell.local.modelhost.on_demand import OnDemand
from stepwell.local.modelhost.problems import UnknownModel
from stepwell.local.modelhost.store import Store

if TYPE_CHECKING:
    from stepwell.local.modelhost.encoders import Embedder

QUERY_CHARACTERS = 1_000
"""A request with no more text than this is taken to have a person waiting for it."""

Text = Annotated[str, Field(max_length=200_000)]


class EmbeddingRequest(BaseModel):
    model: str
    input: Annotated[
        list[Text],
        Field(min_length=1, max_length=2_048),
        BeforeValidator(lambda texts: [texts] if isinstance(texts, str) else texts),
    ]
    encoding_format: Literal["float", "base64"] = "float"
    dimensions: int | None = None


class Vector(BaseModel):
    object: Literal["embedding"] = "embedding"
    index: int
    embedding: list[float] | str


class Usage(BaseModel):
    prompt_tokens: int
    total_tokens: int


class EmbeddingReply(BaseModel):
    object: Literal["list"] = "list"
    model: str
    data: list[Vector]
    usage: Usage


class Embeddings:
    def __init__(self, store: Store) -> None:
        self._embedders = {
            name: OnDemand(partial(_load, encoder, store)) for name, encoder in EMBEDDERS.items()
        }
        self._queries = Lane()
        self._bulk = Lane()

    async def answer(self, request: EmbeddingRequest) -> EmbeddingReply:
        if request.model not in self._embedders:
            raise UnknownModel(request.model, self._embedders)
        embedder = await self._embedders[request.model].get()
        lane = self._queries if sum(map(len, request.input)) <= QUERY_CHARACTERS else self._bulk
        embeddings = await lane.map(embedder.embed, request.input)

        width = len(embeddings[0].vector)
        if request.dimensions not in {None, width}:
            raise Invalid(f"The vectors of {request.model} have {width} dimensions, and no other.")
        vectors = [
            base64.b64encode(each.vector.astype("<f4").tobytes()).decode()
            if request.encoding_format == "base64"
            else each.vector.tolist()
            for each in embeddings
        ]
        tokens = sum(each.tokens for each in embeddings)
        return EmbeddingReply(
            model=request.model,
            data=[Vector(index=index, embedding=vector) for index, vector in enumerate(vectors)],
            usage=Usage(prompt_tokens=tokens, total_tokens=tokens),
        )


def _load(encoder: Encoder, store: Store) -> "Embedder":
    from stepwell.local.modelhost.encoders import Embedder

    return Embedder(encoder, store)
