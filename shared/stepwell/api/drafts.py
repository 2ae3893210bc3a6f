"""Drafts of text documents. Each change names the version that it was made to."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel

from stepwell.accounts.access import Right
from stepwell.api.bodies import Id
from stepwell.api.callers import App, Caller
from stepwell.api.documents import DocumentView
from stepwell.services.records import Value

router = APIRouter(prefix="/api", tags=["documents"])


class DraftView(Value):
    text: str
    base: str
    version: str | None
    """Null until the draft is first saved."""
    author_id: str | None
    updated_at: datetime


class DraftChange(BaseModel):
    text: str
    version: Id | None = None
    base: Id | None = None
    """The revision that the text was made from. Publishing is refused if a newer one exists."""


class DraftVersion(BaseModel):
    version: str


@router.get("/documents/{document_id}/draft")
async def get_draft(app: App, user: Caller, document_id: str) -> DraftView:
    """The saved draft, or else the latest revision's text to begin one from."""
    library = app.knowledge.library
    document = await library.documents.get(user, document_id, Right.WRITE)
    return DraftView(**dict(await library.drafts.open(document)))


@router.put("/documents/{document_id}/draft")
async def save_draft(app: App, user: Caller, document_id: str, body: DraftChange) -> DraftView:
    library = app.knowledge.library
    document = await library.documents.get(user, document_id, Right.WRITE)
    draft = await library.drafts.save(document, user.id, body.text, body.version, body.base)
    return DraftView(**dict(draft))


@router.post("/documents/{document_id}/draft/publish", status_code=202)
async def publish_draft(
    app: App, user: Caller, document_id: str, body: DraftVersion
) -> DocumentView:
    library = app.knowledge.library
    document = await library.documents.get(user, document_id, Right.WRITE)
    collection = await library.collections.get(user, document.collection_id)
    published = await library.drafts.publish(collection, document, user.id, body.version)
    return DocumentView.of(published)


@router.delete("/documents/{document_id}/draft", status_code=204)
async def discard_draft(app: App, user: Caller, document_id: str, version: str) -> None:
    library = app.knowledge.library
    document = await library.documents.get(user, document_id, Right.WRITE)
    await library.drafts.discard(document, version)
