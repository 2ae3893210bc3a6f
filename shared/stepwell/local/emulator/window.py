"""Works out which part of a partition a query can return.

The emulator parses a query's condition again for each item of the partition, whatever the range
and limit, so following an event log or paging a long list would slow down as it grows. We show
it only the items that can matter. It still decides the answer.
"""

import heapq
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

K = TypeVar("K")

# The key attributes of the table, and of the index that holds long lists.
KEYS = {None: ("pk", "sk"), "listing": ("listed_in", "listed_as")}
CONDITION = re.compile(r"(\w+) = (:\w+)(?: AND (\w+) BETWEEN (:\w+) AND (:\w+))?")


@dataclass(frozen=True)
class Window:
    index: str | None
    partition: str
    sort_attribute: str
    low: str | None
    high: str | None
    start: str | None
    limit: int | None
    forward: bool

    @classmethod
    def of(cls, query: Any) -> Self | None:
        """`None` for any query but the plain kinds, which then sees its whole partition."""
        try:
            partition_attribute, sort_attribute = KEYS[query.get("IndexName")]
            condition = CONDITION.fullmatch(query["KeyConditionExpression"])
            if not condition or condition[1] != partition_attribute:
                return None
            if condition[3] not in (None, sort_attribute):
                return None
            values, start = query["ExpressionAttributeValues"], query.get("ExclusiveStartKey")
            return cls(
                index=query.get("IndexName"),
                partition=values[condition[2]]["S"],
                sort_attribute=sort_attribute,
                low=condition[4] and values[condition[4]]["S"],
                high=condition[5] and values[condition[5]]["S"],
                start=start[sort_attribute]["S"] if start else None,
                limit=query.get("Limit"),
                forward=query.get("ScanIndexForward", True),
            )
        except KeyError:
            return None

    def select(self, positions: Mapping[K, str]) -> list[K]:
        """The keys that the query may return, and one more to show whether a page follows."""
        inside = _between(positions, self.low, self.high)
        inside = self._from_to(inside, self.start, None)
        # Items of an index may share a position, so those at either edge are all kept.
        ahead = [position for position in inside.values() if position != self.start]
        if self.limit and 0 < self.limit < len(ahead):
            nearest = heapq.nsmallest if self.forward else heapq.nlargest
            inside = self._from_to(inside, None, nearest(self.limit + 1, ahead)[-1])
        return list(inside)

    def _from_to(self, positions: Mapping[K, str], at: str | None, to: str | None) -> dict[K, str]:
        return _between(positions, at, to) if self.forward else _between(positions, to, at)


def _between(positions: Mapping[K, str], low: str | None, high: str | None) -> dict[K, str]:
    return {
        key: position
        for key, position in positions.items()
        if (low is None or low <= position) and (high is None or position <= high)
    }
