"""The OpenSearch cluster that an admin has set. Its password lives in the keyring."""

import asyncio
from typing import TYPE_CHECKING, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from stepwell.errors import Invalid, Unavailable
from stepwell.services.records import Key, Record, Value, new_id
from stepwell.services.secrets import Keyring
from stepwell.services.table import Table
from stepwell.services.writes import Delete, Put

if TYPE_CHECKING:
    from stepwell.knowledge.index.opensearch.connection import Connection

NOT_SET = "No OpenSearch cluster is set. An admin can set one with PUT /api/search/opensearch."
_KEY = Key("settings", "opensearch")


class Cluster(Value):
    url: str = Field(max_length=2000)
    auth: Literal["none", "basic", "sigv4"] = "none"
    username: str | None = Field(default=None, max_length=200)
    region: str | None = Field(default=None, pattern=r"^[a-z0-9-]{1,40}$")
    serverless: bool = False
    ca_certificate: str | None = Field(default=None, max_length=20_000)
    """In PEM, for a cluster whose certificate comes from a private authority."""

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be an address that starts with https:// or http://")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("must hold no username, password or query")
        return parts.geturl().rstrip("/")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.auth == "basic" and not self.username:
            raise ValueError("basic auth needs a username")
        if self.auth == "sigv4" and not self.region:
            raise ValueError("SigV4 needs a region")
        if self.serverless and self.auth != "sigv4":
            raise ValueError("OpenSearch Serverless takes only SigV4")
        return self


class ClusterSetting(Record):
    id: str
    """New at each change, so that every worker reconnects, and reads the new password."""
    cluster: Cluster

    @property
    def key(self) -> Key:
        return _KEY

    @property
    def password_name(self) -> str:
        return f"opensearch-{self.id}"


class Clusters:
    def __init__(self, table: Table, keyring: Keyring) -> None:
        self._table = table
        self._keyring = keyring
        self._open: dict[str, Connection] = {}
        self._opening = asyncio.Lock()

    async def current(self) -> Cluster | None:
        setting = await self._table.get(ClusterSetting, _KEY)
        return setting.cluster if setting else None

    async def set(self, cluster: Cluster, password: str | None) -> None:
        """Tries the cluster first. A stored password is kept only for the same address and user."""
        old = await self._table.get(ClusterSetting, _KEY)
        if old and (old.cluster.url, old.cluster.username) == (cluster.url, cluster.username):
            password = password or await self._keyring.get(old.password_name)
        if cluster.auth == "basic" and not password:
            raise Invalid("Basic auth needs a password.")
        await _try(cluster, password)

        new = ClusterSetting(id=new_id(), cluster=cluster)
        if cluster.auth == "basic":
            await self._keyring.update({new.password_name: password})
        await self._table.write(Put(new, overwrite=True))
        await self._forget_password(old)

    async def unset(self) -> None:
        old = await self._table.get(ClusterSetting, _KEY)
        await self._table.write(Delete(_KEY))
        await self._forget_password(old)

    async def connection(self) -> "Connection":
        from stepwell.knowledge.index.opensearch.connection import Connection

        setting = await self._table.get(ClusterSetting, _KEY)
        if setting is None:
            raise Unavailable(NOT_SET)
        async with self._opening:
            if setting.id not in self._open:
                basic = setting.cluster.auth == "basic"
                password = await self._keyring.get(setting.password_name) if basic else None
                self._open[setting.id] = Connection(setting.cluster, password)
            return self._open[setting.id]

    async def close(self) -> None:
        while self._open:
            await self._open.popitem()[1].close()

    async def _forget_password(self, setting: ClusterSetting | None) -> None:
        if setting and setting.cluster.auth == "basic":
            await self._keyring.update({setting.password_name: None})


async def _try(cluster: Cluster, password: str | None) -> None:
    from stepwell.knowledge.index.opensearch.connection import Connection

    connection = Connection(cluster, password)
    try:
        await connection.check()
    except Unavailable as error:
        raise Invalid(f"{error} Nothing was changed.") from error
    finally:
        await connection.close()
