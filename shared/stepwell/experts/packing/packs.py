"""A folder that never changes, stored as one zip."""

import asyncio
import hashlib

from stepwell.errors import TooLarge
from stepwell.experts.packing.zips import MAX_ZIP_BYTES, Files, unzip, zipped
from stepwell.services.blobs import Blobs
from stepwell.services.records import Value


class Pack(Value):
    key: str
    digest: str
    """The same for the same files, wherever they are stored."""
    size: int
    """Zipped."""


def digest_of(files: Files) -> str:
    listing = sorted((path, hashlib.sha256(data).digest()) for path, data in files.items())
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:32]


class Packs:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    async def put(self, place: str, files: Files) -> Pack:
        content, digest = await asyncio.to_thread(zipped, files), digest_of(files)
        if len(content) > MAX_ZIP_BYTES:
            raise TooLarge(f"Zipped, the files pass the limit of {MAX_ZIP_BYTES // 10**6} MB.")
        pack = Pack(key=f"{place}/{digest}", digest=digest, size=len(content))
        await self._blobs.put(pack.key, content)
        return pack

    async def open(self, pack: Pack) -> Files:
        return await asyncio.to_thread(unzip, await self._blobs.get(pack.key))

    async def delete(self, *packs: Pack | None) -> None:
        await self._blobs.delete(*(pack.key for pack in packs if pack))

    async def clear(self, place: str) -> None:
        await self._blobs.delete_under(f"{place}/")
