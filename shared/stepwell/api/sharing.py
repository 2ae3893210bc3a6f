"""Sharing something that others may use, but only its owner may change."""

import asyncio
from collections.abc import Callable
from typing import Literal

from pydantic import Field

from stepwell.accounts.access import Access, Right
from stepwell.accounts.users import User, Users
from stepwell.api.bodies import Body, Id
from stepwell.services.records import Value


class SharingChange(Body):
    """What is left out stays as it is."""

    readers: tuple[Id, ...] | None = Field(default=None, max_length=200)
    everyone: bool | None = None

    async def checked(self, users: Users) -> Callable[[Access], Access]:
        await asyncio.gather(*map(users.get, set(self.readers or ())))
        return lambda access: access.model_copy(update=self.model_dump(exclude_none=True))


class Sharing(Value):
    owner_id: str
    right: Literal["read", "own"]
    readers: tuple[str, ...]
    everyone: bool


def sharing_of(access: Access, user: User) -> Sharing:
    return Sharing(
        owner_id=access.owner,
        right="own" if access.right_of(user.id) is Right.OWN else "read",
        readers=access.readers,
        everyone=access.everyone,
    )
