"""S3, made durable. The emulator writes objects as files, but never syncs and hides errors."""

import asyncio
import time
from pathlib import Path

from stepwell.local.emulator import engine, internals
from stepwell.local.emulator.exchange import Reply, Request, error_reply, not_saved
from stepwell.local.emulator.object_files import NOTE, FileChange
from stepwell.local.plans import ACCOUNT, NAME, REGION

# The template's lifecycle rule, which the emulator doesn't carry out.
UPLOADS = "uploads/"
UPLOAD_DAYS = 7


class DurableObjects:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._turn = asyncio.Lock()

    async def __call__(self, request: Request) -> Reply:
        bucket, _, key = request.path.removeprefix("/").partition("/")
        if "delete" in request.query:
            message = "DeleteObjects is refused by `stepwell up`. Delete objects one at a time."
            return error_reply(request, 400, "UnsupportedOperation", message)
        async with self._turn:
            if request.method in ("GET", "HEAD") or not key:
                return await _read(request, bucket, key)
            return await self._change(request, bucket, key)

    async def delete_old_uploads(self) -> None:
        bucket = self._root / ACCOUNT / NAME
        oldest = time.time() - UPLOAD_DAYS * 24 * 3600
        async with self._turn:
            files = await asyncio.to_thread(_files_older_than, bucket / UPLOADS, oldest)
        scope = f"AWS4-HMAC-SHA256 Credential={ACCOUNT}/0/{REGION}/s3/aws4_request"
        for file in files:
            path = f"/{NAME}/{file.relative_to(bucket)}"
            await self(Request("DELETE", path, "", {"authorization": scope}))

    async def _change(self, request: Request, bucket: str, key: str) -> Reply:
        before = internals.object_entry(bucket, key)
        change = FileChange(internals.object_file(bucket, key), self._root)
        try:
            # A delete needs no way back, and must work on a full disk.
            if request.method != "DELETE":
                change.begin()
            reply = await engine.forward(request)
            after = internals.object_entry(bucket, key)
            if after is before:
                change.undo()
            elif after is None or internals.is_written(after):
                await asyncio.to_thread(_finish, change, deleted=after is None)
            else:
                raise OSError(f"the emulator could not write {key}")
        except OSError as error:
            internals.set_object_entry(bucket, key, before)
            change.undo()
            return not_saved(request, error)
        return reply


async def _read(request: Request, bucket: str, key: str) -> Reply:
    reply = await engine.forward(request)
    # The emulator serves a file that it can't read as an empty one.
    if request.method == "GET" and reply.status in (200, 206) and not reply.body:
        entry = internals.object_entry(bucket, key)
        if entry and internals.size_of(entry):
            message = "The object's file in the data folder is missing or can't be read."
            return error_reply(request, 500, "InternalError", message)
    return reply


def _finish(change: FileChange, deleted: bool) -> None:
    if deleted:
        change.sync_delete()
    else:
        change.sync_write()
    change.commit()
    if deleted:
        change.prune()


def _files_older_than(folder: Path, oldest: float) -> list[Path]:
    return [
        path
        for path in folder.rglob("*")
        if path.is_file() and not path.name.endswith(NOTE) and path.stat().st_mtime < oldest
    ]
