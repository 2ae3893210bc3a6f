"""The pieces of a large document, which many workers make and one joins."""

import asyncio
from collections.abc import Awaitable, Callable

from stepwell.errors import NotFound
from stepwell.knowledge.ingest.shift import Shift
from stepwell.knowledge.library.jobs import Job, Share, Sweep
from stepwell.knowledge.library.records import Revision


async def is_abandoned(shift: Shift, share: Share) -> bool:
    """Whether the document was deleted, or another of its pieces has already failed it."""
    [item] = await shift.without_deleted([share.item])
    revision = await shift.library.table.get(Revision, Revision.at(*item.ref))
    return bool(item.error) or revision is None or revision.status == "failed"


async def make_pieces(
    shift: Shift, job: Job, share: Share, make: Callable[[int], Awaitable[bytes]]
) -> None:
    """Stores pieces until the share is done or the shift is over. The job keeps the cursor."""
    for number in range(share.start, share.stop):
        await shift.library.blobs.put(f"{share.folder}{number}", await make(number))
        job.work = share.model_copy(update={"start": number + 1})
        if shift.is_over and number + 1 < share.stop:
            await shift.pause(job)
            return
    await shift.finish(job)


async def gather_pieces(shift: Shift, share: Share) -> list[bytes] | None:
    """None if a piece is missing. Whoever gave up on it has already reported why."""
    keys = (f"{share.folder}{number}" for number in range(share.stop))
    results = await asyncio.gather(*map(shift.library.blobs.get, keys), return_exceptions=True)
    for result in results:
        if isinstance(result, NotFound):
            return None
        if isinstance(result, BaseException):
            raise result
    return [result for result in results if isinstance(result, bytes)]


def sweep(job: Job, share: Share) -> Job:
    return job.then(Sweep(folder=share.folder))
