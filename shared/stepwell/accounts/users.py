"""Users and their API keys. Only a key's hash is stored."""

import hashlib
import secrets
from contextlib import suppress
from datetime import datetime
from typing import Literal

from pydantic import Field

from stepwell.errors import NotFound, Unauthenticated
from stepwell.services.records import Key, Page, Record, new_id, now
from stepwell.services.secrets import Secret
from stepwell.services.table import Table
from stepwell.services.writes import Put, Refused

FIRST_ADMIN = "admin"
UserRole = Literal["admin", "member"]


class User(Record):
    id: str = Field(default_factory=new_id)
    name: str
    role: UserRole = "member"
    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(user_id: str) -> Key:
        return Key("users", f"user#{user_id}")

    @property
    def key(self) -> Key:
        return self.at(self.id)


class ApiKey(Record):
    digest: str
    user_id: str
    created_at: datetime = Field(default_factory=now)

    @staticmethod
    def at(digest: str) -> Key:
        return Key(f"key#{digest}", "key")

    @property
    def key(self) -> Key:
        return self.at(self.digest)


class Users:
    def __init__(self, table: Table, admin_key: Secret) -> None:
        self._table = table
        self._admin_key = admin_key

    async def create(self, name: str, role: UserRole = "member") -> tuple[User, str]:
        """Returns the user and their key, which can never be shown again."""
        user, key = User(name=name, role=role), f"sw_{secrets.token_urlsafe(32)}"
        await self._table.write(Put(user), Put(ApiKey(digest=_digest(key), user_id=user.id)))
        return user, key

    async def get(self, user_id: str) -> User:
        user = await self._table.get(User, User.at(user_id))
        if user is None:
            raise NotFound("user")
        return user

    async def page(self, cursor: str | None) -> Page[User]:
        return await self._table.page(User, "users", "user#", cursor=cursor)

    async def authenticate(self, key: str) -> User:
        digest = _digest(key)
        if secrets.compare_digest(digest, _digest(await self._admin_key.read())):
            return await self._first_admin()
        if stored := await self._table.get(ApiKey, ApiKey.at(digest)):
            return await self.get(stored.user_id)
        raise Unauthenticated("This key isn't known here. Ask an admin for a new one.")

    async def _first_admin(self) -> User:
        with suppress(NotFound):
            return await self.get(FIRST_ADMIN)
        with suppress(Refused):
            await self._table.write(Put(User(id=FIRST_ADMIN, name="Admin", role="admin")))
        return await self.get(FIRST_ADMIN)


def _digest(key: str) -> str:
    # Keys are long and random, so a slow hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()
