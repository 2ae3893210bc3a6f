"""The address guard. Every request to an address that a user or a model chose goes through it."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from ipaddress import ip_address
from typing import TYPE_CHECKING

from stepwell.connectors.addresses import (
    Address,
    AllowedHosts,
    Barred,
    host_of,
    is_public,
    port_of,
    web_url,
)
from stepwell.errors import Invalid, Unavailable
from stepwell.services.table import Table
from stepwell.services.writes import Put

if TYPE_CHECKING:
    import httpx2

MAX_REDIRECTS = 5
MAX_REPLY_BYTES = 10_000_000

Resolver = Callable[[str], Awaitable[Sequence[Address]]]


@dataclass(frozen=True)
class Download:
    url: str
    """Where the redirects ended."""
    media_type: str
    charset: str | None
    content: bytes


async def look_up(host: str) -> list[Address]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        return []
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))


class Guard:
    def __init__(self, table: Table, resolve: Resolver = look_up) -> None:
        self._table = table
        self._resolve = resolve

    async def allowed(self) -> AllowedHosts:
        return await self._table.get(AllowedHosts, AllowedHosts().key) or AllowedHosts()

    async def allow(self, hosts: Sequence[str]) -> AllowedHosts:
        allowed = AllowedHosts(hosts=tuple(dict.fromkeys(hosts)))
        await self._table.write(Put(allowed, overwrite=True))
        return allowed

    async def check(self, url: "str | httpx2.URL", trusted: str = "") -> Sequence[Address]:
        """The addresses to connect to. A second look-up could give others, so make none.

        `trusted` is a URL that an admin typed. Its host and port need no entry in the list.
        """
        url = web_url(str(url))
        host, port = place = _place(url)
        addresses = await self._resolve(host)
        if not addresses:
            raise Unavailable(f"There is no host named {host}. Check the address.")
        if all(map(is_public, addresses)) or (trusted and place == _place(web_url(trusted))):
            return addresses
        if (await self.allowed()).admits(host, port):
            return addresses
        raise Barred(host, port)

    def client(
        self,
        *,
        timeout: float | None = 10,
        max_bytes: int = MAX_REPLY_BYTES,
        headers: Mapping[str, str] | None = None,
        trusted: str = "",
    ) -> "httpx2.AsyncClient":
        """A client that checks each request, redirects too, and caps each reply."""
        import httpx2

        from stepwell.connectors.pinning import PinnedTransport

        client = httpx2.AsyncClient(
            transport=PinnedTransport(partial(self.check, trusted=trusted), max_bytes),
            headers={"User-Agent": "Stepwell"},
            timeout=timeout,
            max_redirects=MAX_REDIRECTS,
            trust_env=False,  # A proxy would look the host up again, and .netrc holds passwords.
        )
        client.headers.update(headers or {})
        return client

    async def download(self, url: str, *, max_bytes: int, seconds: float) -> Download:
        """Raises only errors that are fit to show."""
        import httpx2

        target = web_url(url)
        try:
            async with (
                asyncio.timeout(seconds),
                self.client(timeout=None, max_bytes=max_bytes) as c,
            ):
                reply = await c.get(target, follow_redirects=True)
        except TimeoutError:
            raise Unavailable(
                f"{target.host} didn't answer in full within {seconds:g} s."
            ) from None
        except httpx2.TooManyRedirects:
            raise Invalid(f"The address redirects more than {MAX_REDIRECTS} times.") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Unavailable(f"{target.host} couldn't be reached ({cause_of(error)}).") from None
        if not reply.is_success:
            raise Unavailable(
                f"{reply.url.host} answered {reply.status_code} {reply.reason_phrase}."
            )
        media_type = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
        where = reply.url.copy_with(userinfo=b"", fragment=None)
        return Download(str(where), media_type, reply.charset_encoding, reply.content)


def cause_of(error: BaseException) -> str:
    return str(error).rstrip(".")[:200] or type(error).__name__


def _place(url: "httpx2.URL") -> tuple[str, int]:
    return host_of(url), port_of(url)
