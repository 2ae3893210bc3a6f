"""POST /v1/rerank, as Cohere and Jina serve it."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, BeforeValidator, Field, PositiveInt

from stepwell.local.modelhost.catalog import RERANKERS, Encoder
from stepwell.local.modelhost.embeddings import Text
from stepwell.local.modelhost.lanes import Lane
from stepwell.local.modelhost.on_demand import OnDemand
from stepwell.local.modelhost.problems import UnknownModel
from stepwell.local.modelhost.store import Store

if TYPE_CHECKING:
    from stepwell.local.modelhost.encoders import Reranker

Document = Annotated[
    Text, BeforeValidator(lambda given: given.get("text") if isinstance(given, dict) else given)
]


class RerankRequest(BaseModel):
    model: str
    query: Text
    documents: Annotated[list[Document], Field(max_length=1_000)]
    top_n: PositiveInt | None = None


class Ranked(BaseModel):
    index: int
    relevance_score: float


class RerankReply(BaseModel):
    model: str
    results: list[Ranked]


class Rerank:
    def __init__(self, store: Store) -> None:
        self._rerankers = {
            name: OnDemand(partial(_load, encoder, store)) for name, encoder in RERANKERS.items()
        }
        self._lane = Lane()

    async def answer(self, request: RerankRequest) -> RerankReply:
        if request.model not in self._rerankers:
            raise UnknownModel(request.model, self._rerankers)
        reranker = await self._rerankers[request.model].get()
        scores = await self._lane.map(partial(reranker.score, request.query), request.documents)
        ranked = [Ranked(index=index, relevance_score=score) for index, score in enumerate(scores)]
        ranked.sort(key=lambda each: -each.relevance_score)
        return RerankReply(model=request.model, results=ranked[: request.top_n])


def _load(encoder: Encoder, store: Store) -> "Reranker":
    from stepwell.local.modelhost.encoders import Reranker

    return Reranker(encoder, store)
