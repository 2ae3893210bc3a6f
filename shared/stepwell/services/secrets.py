"""Keys in Secrets Manager."""

import json
import time

from stepwell.services.aws import Aws, reaching

FRESH_SECONDS = 300


class Secret:
    """One secret string. Reads are billed, so each process keeps it for a few minutes."""

    def __init__(self, aws: Aws, name: str) -> None:
        self._aws = aws
        self._name = name
        self._value = ""
        self._stale_at = 0.0

    async def read(self, *, fresh: bool = False) -> str:
        if fresh or time.monotonic() >= self._stale_at:
            client = await self._aws.client("secretsmanager")
            with reaching("The secret store"):
                self._keep((await client.get_secret_value(SecretId=self._name))["SecretString"])
        return self._value

    async def write(self, value: str) -> None:
        client = await self._aws.client("secretsmanager")
        with reaching("The secret store"):
            await client.put_secret_value(SecretId=self._name, SecretString=value)
        self._keep(value)

    def _keep(self, value: str) -> None:
        self._value, self._stale_at = value, time.monotonic() + FRESH_SECONDS


class Keyring:
    """Named keys, in one secret because each secret costs by the month.

    A name that a process hasn't seen is looked up at once. So a changed key takes effect
    everywhere if it is stored under a new name, and within minutes otherwise.
    """

    def __init__(self, secret: Secret) -> None:
        self._secret = secret
        self._absent: set[str] = set()

    async def get(self, name: str) -> str | None:
        keys = await self._keys(fresh=False)
        if name not in keys and name not in self._absent:
            keys = await self._keys(fresh=True)
            self._absent.add(name)
        return keys.get(name)

    async def update(self, changes: dict[str, str | None]) -> None:
        """Stores keys by name. `None` removes one."""
        keys = await self._keys(fresh=True) | changes
        await self._secret.write(json.dumps({name: key for name, key in keys.items() if key}))

    async def keep_first(self, name: str, key: str) -> str:
        """Stores the key unless the name already has one, and returns the one that it has."""
        if stored := (await self._keys(fresh=True)).get(name):
            return stored
        await self.update({name: key})
        return key

    async def _keys(self, *, fresh: bool) -> dict[str, str]:
        keys: dict[str, str] = json.loads(await self._secret.read(fresh=fresh))
        return keys
