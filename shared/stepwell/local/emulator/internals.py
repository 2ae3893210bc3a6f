"""The state that MiniStack's API doesn't reach. Read this file again when its pin moves."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NewType

from ministack.services import (
    cloudwatch,
    cloudwatch_logs,
    dynamodb,
    eventbridge,
    s3,
    stepfunctions,
)

from stepwell.local.emulator.store import Item, Key

ObjectEntry = NewType("ObjectEntry", dict[str, Any])


def load_items(table: str, items: Iterable[tuple[Key, Item]]) -> None:
    """Many times faster than BatchWriteItem, which would validate each item again."""
    held = dynamodb._tables[table]
    for key, item in items:
        dynamodb._set_item(held, key.pk, key.sk, item)


def object_file(bucket: str, key: str) -> Path:
    return Path(s3._object_disk_path(bucket, key) or "")


def object_entry(bucket: str, key: str) -> ObjectEntry | None:
    entry: ObjectEntry | None = _entries(bucket).get(key)
    return entry


def set_object_entry(bucket: str, key: str, entry: ObjectEntry | None) -> None:
    if entry is None:
        _entries(bucket).pop(key, None)
    else:
        _entries(bucket)[key] = entry


def is_written(entry: ObjectEntry) -> bool:
    """The emulator swallows disk errors, but lets go of a body only once it has written it."""
    return entry["body"] is None


def take_log_lines() -> Iterator[tuple[int, str]]:
    """Removes what functions have logged, and yields each line with its time in milliseconds."""
    for group in list(cloudwatch_logs._log_groups.all_values()):
        for name, stream in list(group["streams"].items()):
            # Each invocation has a stream, which gets all its lines at once.
            if stream["events"]:
                del group["streams"][name]
                yield from ((event["timestamp"], event["message"]) for event in stream["events"])


def forget_history(keep_executions: int) -> None:
    """Drops metrics, past events, and all but the latest of the executions that have ended."""
    executions = stepfunctions._executions.to_dict()
    ended = [key[-1] for key, run in executions.items() if run["status"] != "RUNNING"]
    for arn in ended[: max(0, len(ended) - keep_executions)]:
        stepfunctions._executions.pop(arn, None)
    eventbridge._events_log.clear()
    cloudwatch._metrics.clear()


def _entries(bucket: str) -> dict[str, ObjectEntry]:
    entries: dict[str, ObjectEntry] = s3._buckets.get(bucket, {}).get("objects", {})
    return entries
