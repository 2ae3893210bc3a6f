"""Secrets Manager, made durable. The template creates the secrets; we keep their values."""

import asyncio
import json
import sqlite3
from collections.abc import Mapping

from ministack.services import secretsmanager

from stepwell.local.emulator import engine
from stepwell.local.emulator.exchange import Reply, Request, not_durable, not_saved
from stepwell.local.emulator.store import Store
from stepwell.local.plans import NAME

ADMIN_KEY = f"{NAME}-admin-key"
PROVIDER_KEYS = f"{NAME}-provider-keys"


class DurableSecrets:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = asyncio.Lock()
        self._values: dict[str, str] = {}

    async def restore(self, admin_key: str, provider_keys: Mapping[str, str | None]) -> None:
        """Puts back what was saved, with this run's keys laid over it."""
        saved = self._store.secrets()
        keys = {**json.loads(saved.get(PROVIDER_KEYS, "{}")), **provider_keys}
        kept = json.dumps({name: key for name, key in keys.items() if key})
        self._values = {**saved, ADMIN_KEY: admin_key, PROVIDER_KEYS: kept}
        for name, value in self._values.items():
            await _put(name, value)

    async def __call__(self, request: Request) -> Reply:
        if request.action not in ("GetSecretValue", "PutSecretValue"):
            return not_durable(request)
        async with self._turn:
            reply = await engine.forward(request)
            if request.action == "GetSecretValue" or not reply.ok:
                return reply
            name, value = json.loads(reply.body)["Name"], json.loads(request.body)["SecretString"]
            try:
                self._store.save_secret(name, value)
            except sqlite3.Error as error:
                await _put(name, self._values[name])
                return not_saved(request, error)
            self._values[name] = value
            return reply


async def _put(name: str, value: str) -> None:
    await engine.call(secretsmanager, "PutSecretValue", {"SecretId": name, "SecretString": value})
