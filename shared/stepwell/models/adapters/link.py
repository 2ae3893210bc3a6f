"""The connection to an endpoint: the only code that holds a key, and where HTTP errors end."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import urlsplit

import httpx2

from stepwell.models.adapters.failures import not_an_api, retry_after, sort_failure, where_to_fix
from stepwell.models.adapters.quirks import Quirks, known_quirks, learn
from stepwell.models.adapters.signing import RoleSigner
from stepwell.models.endpoints import Endpoint
from stepwell.models.errors import (
    BadKey,
    ModelError,
    NotConfigured,
    TimedOut,
    Transient,
    Unreachable,
)
from stepwell.models.messages import Role

Body = Mapping[str, object]

CONNECT_SECONDS = 4
KEY_PATTERN = re.compile(r"[!-~]*")
_ANTHROPIC_VERSION = "2023-06-01"
_ERROR_BYTES = 16_000


@dataclass(frozen=True)
class Link:
    endpoint: Endpoint
    quirks: Quirks
    client: httpx2.AsyncClient
    signer: RoleSigner
    key: str = field(repr=False)

    @asynccontextmanager
    async def post(
        self, role: Role, route: str, body: Body, seconds: float
    ) -> AsyncIterator[httpx2.Response]:
        """A successful response, whose body is yet to be read."""
        who = self.endpoint.label
        # Causes are dropped, because the HTTP client's errors may quote a header or an address.
        try:
            async with asyncio.timeout(seconds):
                response = await self._send(role, route, body)
            try:
                yield response
            finally:
                await response.aclose()
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise Unreachable(self._unreachable(error)) from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol):
            raise NotConfigured(not_an_api(self.endpoint)) from None
        except TimeoutError:
            raise TimedOut(f"{who} took too long to answer. Try again in a moment.") from None
        except httpx2.HTTPError:
            raise Transient(f"{who} broke off its answer. Try again in a moment.") from None

    def failure(self, status: int, body: str, wait: float | None = None) -> ModelError:
        if self.key:
            # A placeholder such as "ollama" is also a word, but a real key is hidden anywhere.
            edge = r"\b" if len(self.key) < 12 else ""
            spellings = {self.key, json.dumps(self.key)[1:-1], self.key.replace("/", r"\/")}
            body = re.sub(f"{edge}({'|'.join(map(re.escape, spellings))}){edge}", "[key]", body)
        return sort_failure(self.endpoint, status, body, wait)

    async def _send(self, role: Role, route: str, body: Body) -> httpx2.Response:
        url = self.endpoint.address(route)
        # Text from files can hold half a surrogate pair, which UTF-8 can't spell.
        content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        headers = {"Content-Type": "application/json", "X-Stepwell-Role": role}
        headers |= await self._credentials(url, content)
        request = self.client.build_request("POST", url, content=content, headers=headers)
        response = await self.client.send(request, stream=True)
        if response.is_success:
            return response
        try:
            said = (await response.aread())[:_ERROR_BYTES].decode(errors="replace")
        finally:
            await response.aclose()
        raise self.failure(response.status_code, said, retry_after(response.headers))

    async def _credentials(self, url: str, content: bytes) -> dict[str, str]:
        if not KEY_PATTERN.fullmatch(self.key):
            raise BadKey(
                f"{self.endpoint.label} has a key with a space or an unusual character in it. "
                + where_to_fix(self.endpoint, "KEY")
            )
        if self.endpoint.api == "anthropic":
            return {"anthropic-version": _ANTHROPIC_VERSION, "x-api-key": self.key}
        if self.key:
            return {"Authorization": f"Bearer {self.key}"}
        return await self.signer.sign(url, content) if self.endpoint.api == "bedrock" else {}

    def _unreachable(self, error: Exception) -> str:
        untrusted = "certificate" in str(error).lower()
        cause = "Its TLS certificate isn't trusted." if untrusted else "See that it is running."
        return (
            f"{self.endpoint.label} can't be reached at {self.endpoint.origin}. {cause} "
            + where_to_fix(self.endpoint, "URL")
        )


class Keys(Protocol):
    async def get(self, name: str) -> str | None: ...


class Links:
    """Keeps connections open between calls, and what was learned of each endpoint."""

    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._signer = RoleSigner()
        self._clients: dict[bool, httpx2.AsyncClient] = {}
        self._learned: dict[Endpoint, Quirks] = {}

    async def to(self, endpoint: Endpoint) -> Link:
        key = await self._keys.get(endpoint.key_name) if endpoint.key_name else None
        quirks = self._learned.get(endpoint) or known_quirks(endpoint)
        return Link(endpoint, quirks, self._client(endpoint), self._signer, (key or "").strip())

    def adapt(self, link: Link, refusal: str) -> bool:
        """Learns from a refusal, and says whether the request is worth sending again."""
        if quirks := learn(link.quirks, refusal):
            self._learned[link.endpoint] = quirks
        return quirks is not None

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].aclose()

    def _client(self, endpoint: Endpoint) -> httpx2.AsyncClient:
        # The machine's proxy is for the way out, and can't reach this machine's own ports.
        remote = urlsplit(endpoint.url).hostname not in ("localhost", "127.0.0.1", "::1")
        if remote not in self._clients:
            self._clients[remote] = httpx2.AsyncClient(
                trust_env=remote,
                timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
                limits=httpx2.Limits(max_keepalive_connections=32, keepalive_expiry=60),
            )
        return self._clients[remote]
