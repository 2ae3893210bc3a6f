"""Admins' settings for retrieval: web search, and when a review needs approval."""

from fastapi import APIRouter

from stepwell.api.callers import Admin, App
from stepwell.knowledge.retrieval.settings import RetrievalSettings, load_settings, save_settings

router = APIRouter(prefix="/api", tags=["retrieval"])


@router.get("/retrieval")
async def get_retrieval_settings(app: App, admin: Admin) -> RetrievalSettings:
    return await load_settings(app.core.table)


@router.put("/retrieval")
async def set_retrieval_settings(
    settings: RetrievalSettings, app: App, admin: Admin
) -> RetrievalSettings:
    """A field that is left out returns to its default."""
    await save_settings(app.core.table, settings)
    return settings
