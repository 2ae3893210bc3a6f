"""Many small byte strings in one S3 object, so that a batch of files costs one request.

A pack never grows and its offsets never move. Erasing a span overwrites it with zeros.
"""

from collections.abc import Iterable, Sequence

from stepwell.errors import NotFound
from stepwell.services.blobs import Blobs
from stepwell.services.records import Value, new_id

SHARED_BYTES = 512 * 1024
"""Anything larger gets an object of its own, which can be streamed and given a URL."""


class Span(Value):
    key: str
    start: int = 0
    size: int
    alone: bool = False
    """Nothing else is in the object."""


def folder_of(collection_id: str) -> str:
    return f"collections/{collection_id}/"


def new_key(collection_id: str) -> str:
    return f"{folder_of(collection_id)}packs/{new_id()}"


class Packs:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    async def write(self, collection_id: str, contents: Sequence[bytes]) -> list[Span]:
        key, pack, spans = new_key(collection_id), bytearray(), []
        for content in contents:
            if len(content) > SHARED_BYTES:
                spans.append(Span(key=new_key(collection_id), size=len(content), alone=True))
                await self._blobs.put(spans[-1].key, content)
            else:
                spans.append(Span(key=key, start=len(pack), size=len(content)))
                pack += content
        if pack:
            await self._blobs.put(key, bytes(pack))
        return spans

    async def read(self, span: Span) -> bytes:
        return (await self.read_many([span]))[0]

    async def read_many(self, spans: Sequence[Span]) -> list[bytes]:
        """The contents in order, at one request for each pack."""
        found: dict[Span, bytes] = {}
        for key, group in _by_pack(spans).items():
            low = min(span.start for span in group)
            high = max(span.start + span.size for span in group)
            stretch = await self._blobs.get(key, range(low, high))
            for span in group:
                found[span] = stretch[span.start - low : span.start - low + span.size]
        return [found[span] if span.size else b"" for span in spans]

    async def erase(self, spans: Iterable[Span]) -> None:
        """This rewrites whole packs, so once others know of one, only the writer may call it."""
        for key, group in _by_pack(spans).items():
            rest = b"" if group[0].alone else await self._without(key, group)
            await (self._blobs.put(key, rest) if any(rest) else self._blobs.delete(key))

    async def _without(self, key: str, spans: list[Span]) -> bytes:
        try:
            pack = bytearray(await self._blobs.get(key))
        except NotFound:
            return b""
        for span in spans:
            pack[span.start : span.start + span.size] = bytes(span.size)
        return bytes(pack)


def _by_pack(spans: Iterable[Span]) -> dict[str, list[Span]]:
    groups: dict[str, list[Span]] = {}
    for span in spans:
        if span.size:
            groups.setdefault(span.key, []).append(span)
    return groups
