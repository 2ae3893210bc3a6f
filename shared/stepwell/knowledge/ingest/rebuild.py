"""Building a new index beside the live one, and switching to it."""

from stepwell.knowledge.ingest.onward import onward
from stepwell.knowledge.ingest.shift import Shift
from stepwell.knowledge.library.jobs import BATCH, Drop, Item, Job, Rebuild
from stepwell.knowledge.library.records import Document, Revision, contents_of
from stepwell.services.table import until_accepted
from stepwell.services.writes import Put


async def survey(shift: Shift, job: Job, work: Rebuild) -> None:
    """Queues each document's current revision. Those that become current later queue themselves."""
    table, target = shift.library.table, work.rebuild
    while True:
        partition = contents_of(job.collection_id)
        page = await table.page(Document, partition, "document#", cursor=work.cursor, limit=BATCH)
        paths = {
            Revision.at(each.id, each.current): each.path for each in page.items if each.current
        }
        items = [
            Item.of(revision, paths[key]).model_copy(
                update={"vectors": revision.vectors_by(target.embedder)}
            )
            for key, revision in (await table.get_many(Revision, paths)).items()
        ]
        successors = onward(job, items, target)
        if page.next is None:
            await shift.finish(job, [*successors, job.then(Rebuild(kind="switch", rebuild=target))])
            return
        job.work = work = work.model_copy(update={"cursor": page.next})
        await shift.finish(job, [job, *successors])
        if shift.is_over:
            await shift.pause(job)
            return


async def switch(shift: Shift, job: Job, work: Rebuild) -> None:
    """The planner holds this back until every other job of the rebuild is done."""

    async def attempt() -> None:
        collection = await shift.collection_of(job)
        if collection.next_index != work.rebuild or collection.index is None:
            await shift.finish(job)
            return
        drop = job.then(Drop(index=collection.index))
        collection.index, collection.next_index = work.rebuild, None
        collection.backend = work.rebuild.backend
        await shift.finish(job, [drop], Put(collection))

    await until_accepted(attempt)
