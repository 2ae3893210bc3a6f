"""Which jobs follow a stage, from what it made of each item."""

from collections.abc import Iterator, Sequence
from typing import Literal

from stepwell.knowledge.library.jobs import BATCH, Batch, Item, Job, Share
from stepwell.knowledge.library.packs import folder_of
from stepwell.knowledge.library.records import IndexRef
from stepwell.services.records import new_id

JOB_CHUNKS = 256
"""A job embeds about this many chunks at once. A longer document is embedded in such slices."""
STRANDS = 8
"""The most jobs that share one large document."""


def onward(job: Job, items: Sequence[Item], rebuild: IndexRef | None = None) -> list[Job]:
    """Items that have text and need vectors go to be embedded, and the rest to the writer."""
    settled = tuple(item for item in items if item.error or item.vectors or not item.text)
    pending = [item for item in items if item not in settled]
    batches = [Batch(kind="embed", items=each, rebuild=rebuild) for each in _by_chunks(pending)]
    if settled:
        batches.append(Batch(kind="commit", items=settled, rebuild=rebuild))
    return [job.then(batch) for batch in batches]


def fan_out(job: Job, whole: Share, join: Literal["join_pages", "join_slices"]) -> list[Job]:
    """Jobs that share out the pieces up to `whole.stop`, and one that waits to join them."""
    whole = whole.model_copy(update={"folder": f"{folder_of(job.collection_id)}work/{new_id()}/"})
    last = job.then(whole.model_copy(update={"kind": join}))
    count = min(STRANDS, whole.stop)
    edges = [whole.stop * number // count for number in range(count + 1)]
    strands = []
    for number in range(count):
        strand = job.then(
            whole.model_copy(update={"start": edges[number], "stop": edges[number + 1]})
        )
        strand.id = f"{last.id}-{number}"
        strands.append(strand)
    last.id, last.after = f"{last.id}-join", tuple(strand.id for strand in strands)
    return [*strands, last]


def chunks_in(item: Item) -> int:
    return item.text.chunk_count if item.text else 0


def _by_chunks(items: Sequence[Item]) -> Iterator[tuple[Item, ...]]:
    batch: list[Item] = []
    for item in items:
        chunks = chunks_in(item) + sum(map(chunks_in, batch))
        if len(batch) == BATCH or (batch and chunks > JOB_CHUNKS):
            yield tuple(batch)
            batch = []
        batch.append(item)
    if batch:
        yield tuple(batch)
