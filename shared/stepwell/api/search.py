"""Searching a collection, and the OpenSearch cluster that large collections can move to."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, SecretStr, StringConstraints

from stepwell.api.callers import Admin, App, Caller
from stepwell.knowledge.index.opensearch.cluster import Cluster
from stepwell.knowledge.library.search_settings import SearchSettings
from stepwell.knowledge.search.types import MAX_HITS, MAX_QUERY_LENGTH, Hit, Query, Stage
from stepwell.services.records import Page

router = APIRouter(prefix="/api", tags=["search"])


class SearchRequest(BaseModel):
    query: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_LENGTH)
    ]
    k: int = Field(default=10, ge=1, le=MAX_HITS)
    settings: SearchSettings | None = Field(
        default=None, description="The fields given replace the collection's, for this search."
    )
    explain: bool = Field(default=False, description="Whether to return `stages`.")


class SearchReply(Page[Hit]):
    warnings: list[str]
    stages: list[Stage]


class ClusterRequest(Cluster):
    model_config = ConfigDict(defer_build=False)

    password: SecretStr | None = Field(
        default=None,
        max_length=1000,
        description="May be left out while the address and the username stay the same.",
    )


@router.post("/collections/{collection_id}/search")
async def search_collection(
    collection_id: str, request: SearchRequest, app: App, user: Caller
) -> SearchReply:
    """The best passages first. Nothing in the query is read as syntax."""
    collection = await app.knowledge.library.collections.get(user, collection_id)
    stages: list[Stage] = []

    async def keep(stage: Stage) -> None:
        stages.append(stage)

    results = await app.knowledge.searcher.search(
        [collection],
        [Query(text=request.query)],
        app.core.models_for(user.id),
        k=request.k,
        overrides=request.settings,
        listener=keep if request.explain else None,
    )
    return SearchReply(
        items=list(results.hits), next=None, warnings=list(results.warnings), stages=stages
    )


@router.get("/search/opensearch")
async def get_cluster(app: App, admin: Admin) -> Cluster | None:
    return await app.knowledge.indexes.clusters.current()


@router.put("/search/opensearch")
async def set_cluster(request: ClusterRequest, app: App, admin: Admin) -> Cluster:
    """Tries the cluster, and keeps it only if it answers. No route returns the password."""
    cluster = Cluster(**request.model_dump(exclude={"password"}))
    password = request.password.get_secret_value() if request.password else None
    await app.knowledge.indexes.clusters.set(cluster, password)
    return cluster


@router.delete("/search/opensearch", status_code=204)
async def unset_cluster(app: App, admin: Admin) -> None:
    """Collections that are still on it can't be searched until they are moved."""
    await app.knowledge.indexes.clusters.unset()
