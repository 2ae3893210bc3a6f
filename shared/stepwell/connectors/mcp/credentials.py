"""Servers' credentials, encrypted with a key that lives in Secrets Manager.

They don't go there themselves: the one secret holds 64 KB, and members could fill it and so keep
admins from storing a provider's key.
"""

import json
import re
from collections.abc import Mapping

from stepwell.connectors.mcp.records import Connection, Remote, Sealed
from stepwell.errors import Invalid, Unavailable
from stepwell.services.secrets import Keyring

KEY_NAME = "mcp-credentials"
MAX_BYTES = 16_000
SHORTEST_SECRET = 8
"""A shorter value is a setting such as `1` or `true`, and hiding it would garble every result."""

_HEADER = re.compile(r"(?!(?:host|content-length|transfer-encoding)$)[a-z0-9_-]+", re.IGNORECASE)
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Vault:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    async def seal(self, connection: Connection, credentials: Mapping[str, str]) -> Sealed:
        from cryptography.fernet import Fernet

        if not credentials:
            return Sealed()
        plain = {name.strip(): value.strip() for name, value in credentials.items()}
        _check(connection, plain)
        key = await self._keyring.keep_first(KEY_NAME, Fernet.generate_key().decode())
        token = Fernet(key).encrypt(json.dumps(plain).encode())
        return Sealed(names=tuple(plain), token=token.decode())

    async def open(self, sealed: Sealed) -> dict[str, str]:
        from cryptography.fernet import Fernet, InvalidToken

        if not sealed.token:
            return {}
        lost = Unavailable("The key to this server's credentials is gone. Enter them again.")
        if not (key := await self._keyring.get(KEY_NAME)):
            raise lost
        try:
            credentials: dict[str, str] = json.loads(Fernet(key).decrypt(sealed.token))
        except InvalidToken:
            raise lost from None
        return credentials


def redact(text: str, credentials: Mapping[str, str]) -> str:
    """Servers quote a key in their errors, often without the `Bearer` before it."""
    for value in credentials.values():
        for secret in (value, value.rpartition(" ")[2]):
            if len(secret) >= SHORTEST_SECRET:
                text = text.replace(secret, "(hidden)")
    return text


def _check(connection: Connection, credentials: Mapping[str, str]) -> None:
    if len(json.dumps(credentials)) > MAX_BYTES:
        raise Invalid(f"A server's credentials can have {MAX_BYTES // 1000} KB in all.")
    is_remote = isinstance(connection, Remote)
    names, noun = (_HEADER, "header") if is_remote else (_VARIABLE, "environment variable")
    for name, value in credentials.items():
        if not names.fullmatch(name):
            raise Invalid(f"One name isn't fit for a {noun}. Look for spaces or a colon in it.")
        if "\0" in value or (is_remote and not (value.isascii() and value.isprintable())):
            raise Invalid(f"The value of {name} has a character that a {noun} can't hold.")
