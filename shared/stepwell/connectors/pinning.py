"""An HTTP transport that connects only to addresses that were checked."""

import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cache

import httpx2

from stepwell.connectors.addresses import Address, host_of
from stepwell.errors import TooLarge

SECONDS_PER_ADDRESS = 3
"""How long to try one of a host's addresses while it has others."""

Check = Callable[[httpx2.URL], Awaitable[Sequence[Address]]]


class PinnedTransport(httpx2.AsyncBaseTransport):
    def __init__(self, check: Check, max_bytes: int) -> None:
        self._check = check
        self._max_bytes = max_bytes
        # Two hosts can share an address, but not a connection: it proves only one's certificate.
        self._by_host: dict[str, httpx2.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        *others, last = await self._check(request.url)
        timeouts = request.extensions.get("timeout", {})
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return await self._send(
                    request, address, timeouts | {"connect": SECONDS_PER_ADDRESS}
                )
        return await self._send(request, last, timeouts)

    async def aclose(self) -> None:
        for transport in self._by_host.values():
            await transport.aclose()

    async def _send(
        self, request: httpx2.Request, address: Address, timeouts: dict[str, float | None]
    ) -> httpx2.Response:
        host = host_of(request.url)
        if host not in self._by_host:
            self._by_host[host] = httpx2.AsyncHTTPTransport(verify=_tls())
        pinned = httpx2.Request(
            request.method,
            request.url.copy_with(host=str(address)),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "timeout": timeouts, "sni_hostname": host},
        )
        reply = await self._by_host[host].handle_async_request(pinned)
        headers = [
            (name, value)
            for name, value in reply.headers.raw
            if name.lower() not in (b"content-encoding", b"content-length")
        ]
        return httpx2.Response(
            reply.status_code, headers=headers, stream=_Capped(reply, self._max_bytes)
        )


class _Capped(httpx2.AsyncByteStream):
    """A reply's body, counted after it is unpacked: a little gzip can hold gigabytes."""

    def __init__(self, reply: httpx2.Response, max_bytes: int) -> None:
        self._reply = reply
        self._max_bytes = max_bytes

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for piece in self._reply.aiter_bytes():
            size += len(piece)
            if size > self._max_bytes:
                raise TooLarge(f"The reply is over the limit of {self._max_bytes / 10**6:g} MB.")
            yield piece

    async def aclose(self) -> None:
        await self._reply.aclose()


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
