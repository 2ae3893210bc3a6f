"""DynamoDB, made durable. A write is on disk, or undone, before anyone else sees the table."""

import asyncio
import json
import sqlite3
import time
from contextlib import nullcontext
from typing import Any

from ministack.services import dynamodb

from stepwell.local.emulator import engine, internals
from stepwell.local.emulator.exchange import Reply, Request, not_durable, not_saved
from stepwell.local.emulator.store import Item, Key, Store
from stepwell.local.emulator.window import Window
from stepwell.local.plans import NAME

READS = {"GetItem", "BatchGetItem", "TransactGetItems", "Query", "Scan", "DescribeTable"}
WRITES = {"PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem", "TransactWriteItems"}
EXPIRY_BATCH = 200


class DurableTable:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = asyncio.Lock()

    def restore(self) -> None:
        internals.load_items(NAME, self._store.items())

    async def __call__(self, request: Request) -> Reply:
        async with self._turn:
            if request.action in READS:
                return await _read(request)
            if request.action in WRITES:
                return await self._write(request)
        return not_durable(request)

    async def delete_expired(self) -> None:
        """The emulator ignores the template's TTL, and wouldn't tell us what it deleted."""
        while True:
            async with self._turn:
                keys = self._store.expired(time.time(), EXPIRY_BATCH)
                if not keys:
                    return
                self._store.save_items(dict.fromkeys(keys))
                for key in keys:
                    await _set(key, None)
            await asyncio.sleep(0.01)

    async def _write(self, request: Request) -> Reply:
        reply = await engine.forward(request)
        if not reply.ok:
            return reply
        keys = _written_keys(request.action, json.loads(request.body))
        try:
            # An update's outcome is known only by reading it back.
            self._store.save_items({key: await _get(key) for key in keys})
        except sqlite3.Error as error:
            for key in keys:
                await _set(key, self._store.item(key))
            return not_saved(request, error)
        return reply


async def _read(request: Request) -> Reply:
    window = Window.of(json.loads(request.body)) if request.action == "Query" else None
    with internals.narrowed(NAME, window) if window else nullcontext():
        return await engine.forward(request)


def _written_keys(action: str, arguments: Any) -> list[Key]:
    if action == "TransactWriteItems":
        writes = [write for entry in arguments["TransactItems"] for write in entry.values()]
    elif action == "BatchWriteItem":
        entries = [entry for table in arguments["RequestItems"].values() for entry in table]
        writes = [write for entry in entries for write in entry.values()]
    else:
        writes = [arguments]
    return [Key.of(write.get("Item") or write["Key"]) for write in writes]


async def _get(key: Key) -> Item | None:
    found = await engine.call(dynamodb, "GetItem", {"TableName": NAME, "Key": key.attributes()})
    item: Item | None = found.get("Item")
    return item


async def _set(key: Key, item: Item | None) -> None:
    if item is None:
        await engine.call(dynamodb, "DeleteItem", {"TableName": NAME, "Key": key.attributes()})
    else:
        await engine.call(dynamodb, "PutItem", {"TableName": NAME, "Item": item})
