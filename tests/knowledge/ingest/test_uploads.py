from datetime import timedelta

import pytest

from stepwell.errors import NotFound
from stepwell.services.records import now


async def uploaded(shelf, collection, content):
    upload, _ = await shelf.library.uploads.begin(collection, shelf.owner.id, "a.md", len(content))
    await shelf.core.blobs.put(upload.blob, content)
    return upload


async def test_an_abandoned_upload_is_cleared_away(shelf):
    collection = await shelf.collection()
    upload = await uploaded(shelf, collection, b"Otters swim.")
    assert await shelf.core.table.due(now(), lease=False) == []

    tomorrow = now() + timedelta(days=1)
    [due] = await shelf.core.table.due(tomorrow, lease=False)
    await shelf.knowledge.due_handlers[due.kind](due.id, tomorrow)
    assert await shelf.stored() == {}
    with pytest.raises(NotFound):
        await shelf.library.uploads.complete(collection, shelf.owner.id, upload.id)


async def test_a_second_put_to_an_upload_url_cannot_change_the_revision(shelf):
    collection = await shelf.collection()
    upload = await uploaded(shelf, collection, b"Otters swim.")
    document = await shelf.library.uploads.complete(collection, shelf.owner.id, upload.id)
    await shelf.core.blobs.put(upload.blob, b"Herons wade.")
    await shelf.drain()
    assert "Otters" in await shelf.library.documents.text(document)

    await shelf.library.collections.delete(shelf.owner, collection.id)
    await shelf.drain()
    assert await shelf.stored() == {}
