"""Artifacts: the reports, decks, workbooks and pages in a conversation's folder.

They are files, so their versions and their bytes are served by the routes for files.
"""

from typing import Annotated

from fastapi import APIRouter, Query

from stepwell.api.callers import App
from stepwell.api.files import FileView, Readable
from stepwell.artifacts.formats import format_of
from stepwell.artifacts.previews import Preview
from stepwell.errors import NotFound
from stepwell.services.records import Page

router = APIRouter(prefix="/api/conversations/{holder_id}", tags=["artifacts"])


@router.get("/artifacts")
async def list_artifacts(folder: Readable, cursor: str | None = None) -> Page[FileView]:
    """Every .docx, .pptx, .xlsx and .html file, whoever made it."""
    while True:
        page = await folder.page(cursor=cursor)
        found = [FileView.of(e) for e in page.items if e.content and format_of(e.path)]
        if found or page.next is None:
            return Page(items=found, next=page.next)
        cursor = page.next


@router.get("/artifacts/{file_id}")
async def get_artifact(folder: Readable, file_id: str) -> FileView:
    """Where the file of an `artifact` event is now. It may have been moved."""
    for entry in await folder.entries():
        if entry.id == file_id and entry.content:
            return FileView.of(entry)
    raise NotFound("file")


@router.get("/artifact-preview")
async def preview_artifact(
    app: App, folder: Readable, path: str, version: Annotated[int | None, Query(ge=1)] = None
) -> Preview:
    return await app.artifacts.previews.of(folder, await folder.content(path, version), path)
