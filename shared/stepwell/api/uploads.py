"""Adding files to a collection: in the request itself, or straight to S3 when they are large."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from stepwell.accounts.access import Right
from stepwell.api.callers import App, Caller
from stepwell.api.documents import DocumentView
from stepwell.errors import Invalid
from stepwell.knowledge.library.intake import Incoming, normal_path
from stepwell.knowledge.reading.member_names import is_clutter
from stepwell.services.records import Page, Value

router = APIRouter(prefix="/api", tags=["documents"])

FILES_PER_REQUEST = 5000

_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_FORM = {"schema": {"type": "object", "required": ["file"], "properties": {"file": _FILES}}}


class NewUpload(BaseModel):
    path: str
    size: int = Field(gt=0)


class UploadView(Value):
    id: str
    url: str
    """PUT the file's bytes here within an hour, without your key. Then complete the upload."""


@router.post(
    "/collections/{collection_id}/documents",
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": {"multipart/form-data": _FORM}}},
)
async def add_documents(
    app: App, user: Caller, collection_id: str, request: Request
) -> Page[DocumentView]:
    """Up to 4 MB in all. A part's filename is the document's path, and may have folders."""
    library = app.knowledge.library
    collection = await library.collections.get(user, collection_id, Right.WRITE)
    documents = await library.intake.add(collection, user.id, await _files_of(request))
    return Page(items=[DocumentView.of(each) for each in documents], next=None)


@router.post("/collections/{collection_id}/uploads", status_code=201)
async def begin_upload(app: App, user: Caller, collection_id: str, body: NewUpload) -> UploadView:
    library = app.knowledge.library
    collection = await library.collections.get(user, collection_id, Right.WRITE)
    upload, url = await library.uploads.begin(collection, user.id, body.path, body.size)
    return UploadView(id=upload.id, url=url)


@router.post("/collections/{collection_id}/uploads/{upload_id}/complete", status_code=202)
async def complete_upload(
    app: App, user: Caller, collection_id: str, upload_id: str
) -> DocumentView:
    library = app.knowledge.library
    collection = await library.collections.get(user, collection_id, Right.WRITE)
    return DocumentView.of(await library.uploads.complete(collection, user.id, upload_id))


async def _files_of(request: Request) -> list[Incoming]:
    # Parsed here and not by FastAPI, which takes 1,000 files at most, and before any access check.
    advice = "Send multipart/form-data, with a part named `file` and a filename for each file."
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise Invalid(advice)
    parser = MultiPartParser(request.headers, request.stream(), max_files=FILES_PER_REQUEST)
    try:
        form = await parser.parse()
    except (MultiPartException, FormParserError) as error:
        raise Invalid(f"The form can't be read: {str(error).rstrip('.')}. {advice}") from error
    try:
        parts = [part for part in form.getlist("file") if isinstance(part, UploadFile)]
        if not parts or len(parts) < len(form.getlist("file")):
            raise Invalid(advice)
        files = [Incoming.of(_path_of(part), await part.read()) for part in parts]
    finally:
        await form.close()
    return [file for file in files if not is_clutter(file.path)]


def _path_of(part: UploadFile) -> str:
    # Browsers and HTTP clients send a quotation mark in a filename this way.
    return normal_path((part.filename or "").replace("%22", '"'))
