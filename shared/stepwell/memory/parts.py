"""How another feature adds what it keeps about a user to what they can see and clear."""

from collections.abc import Mapping
from typing import Protocol


class Part(Protocol):
    async def lines(self, user_id: str) -> Mapping[str, str]:
        """Everything that it keeps, as readable lines by their ids."""

    async def forget(self, user_id: str, line_id: str) -> None: ...

    async def clear(self, user_id: str) -> None: ...
