"""A worker's copies of segments. They never change, so a copy is good for as long as it is kept."""

import asyncio
import shutil
import tempfile
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path

from stepwell.errors import Unavailable
from stepwell.knowledge.index.embedded.manifest import Segment, folder_of
from stepwell.knowledge.index.embedded.segments import (
    ARCHIVE,
    RUN_LIST,
    RUNS,
    Run,
    SegmentFiles,
    unpack_segment,
)
from stepwell.knowledge.index.embedded.snapshot import Snapshot
from stepwell.services.blobs import Blobs

MAX_BYTES = 1 << 30
MAX_SEGMENTS = 200
"""Each holds a file open, and a Lambda may have 1,024."""
DOWNLOADS = 8


class SegmentCache:
    """Drops what was used longest ago. An index larger than the budget is kept alone."""

    def __init__(self, blobs: Blobs, budget: int | None = None) -> None:
        self._blobs = blobs
        self._home = tempfile.TemporaryDirectory(prefix="stepwell-index-")
        self.folder = Path(self._home.name)
        self._budget = budget or min(MAX_BYTES, shutil.disk_usage(self.folder).total // 3)
        self._files: OrderedDict[str, SegmentFiles] = OrderedDict()
        self._snapshots: dict[str, Snapshot] = {}
        self._runs: OrderedDict[str, list[Run]] = OrderedDict()
        self._opening = asyncio.Lock()
        self._downloads = asyncio.Semaphore(DOWNLOADS)

    async def snapshot(self, index_id: str, segments: tuple[Segment, ...]) -> Snapshot:
        """Raises `NotFound` if one of the segments has been collected meanwhile."""
        if snapshot := self._kept(index_id, segments):
            return snapshot
        # One at a time, so that no load evicts what another is about to open.
        async with self._opening:
            if snapshot := self._kept(index_id, segments):
                return snapshot
            self._drop_replaced(index_id, segments)
            self._make_room(segments)
            try:
                await self._fetch_all(index_id, segments)
                files = [self._files[segment.name] for segment in segments]
                self._snapshots[index_id] = await asyncio.to_thread(Snapshot, segments, files)
            except OSError as error:
                raise Unavailable(
                    f"The index can't be copied to this worker's disk ({error.strerror}). "
                    "Make room, or move the collection to OpenSearch."
                ) from error
            return self._snapshots[index_id]

    async def runs(self, index_id: str, segment: Segment) -> list[Run]:
        if (runs := self._runs.pop(segment.name, None)) is None:
            stored = await self._blobs.get(f"{folder_of(index_id)}{segment.name}.{RUNS}")
            runs = RUN_LIST.validate_json(stored)
        self._runs[segment.name] = runs
        if len(self._runs) > MAX_SEGMENTS:
            self._runs.popitem(last=False)
        return runs

    def _kept(self, index_id: str, segments: tuple[Segment, ...]) -> Snapshot | None:
        for segment in segments:
            if segment.name in self._files:
                self._files.move_to_end(segment.name)
        snapshot = self._snapshots.get(index_id)
        return snapshot if snapshot and snapshot.segments == segments else None

    def _drop_replaced(self, index_id: str, wanted: Sequence[Segment]) -> None:
        if previous := self._snapshots.get(index_id):
            for name in {s.name for s in previous.segments} - {s.name for s in wanted}:
                self._evict(self._files[name])

    def _make_room(self, wanted: Sequence[Segment]) -> None:
        names = {segment.name for segment in wanted}
        others = [files for files in self._files.values() if files.name not in names]
        room = self._budget - sum(segment.size for segment in wanted)
        while others and (
            sum(files.size for files in others) > room or len(others) + len(names) > MAX_SEGMENTS
        ):
            self._evict(others.pop(0))

    def _evict(self, files: SegmentFiles) -> None:
        """Searches under way go on: the disk frees a mapped file only when they let go of it."""
        del self._files[files.name]
        self._snapshots = {
            index_id: snapshot
            for index_id, snapshot in self._snapshots.items()
            if all(segment.name != files.name for segment in snapshot.segments)
        }
        shutil.rmtree(files.folder, ignore_errors=True)

    async def _fetch_all(self, index_id: str, segments: Sequence[Segment]) -> None:
        fetches = [self._fetch(index_id, s.name) for s in segments if not self._holds(s.name)]
        # All must end before the lock is let go, even if one fails.
        for outcome in await asyncio.gather(*fetches, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    def _holds(self, name: str) -> bool:
        # Systems clear old files out of their temporary folder, even under a running program.
        return name in self._files and self._files[name].is_whole()

    async def _fetch(self, index_id: str, name: str) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        archive = folder.with_suffix(f".{ARCHIVE}")
        try:
            async with self._downloads:
                await self._blobs.download(f"{folder_of(index_id)}{name}.{ARCHIVE}", archive)
                self._files[name] = await asyncio.to_thread(unpack_segment, name, archive, folder)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        finally:
            archive.unlink(missing_ok=True)
