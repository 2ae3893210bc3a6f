"""The OTLP receiver that an admin has named. Its headers hold a key, so they are in the keyring."""

import json
from urllib.parse import urlsplit

import httpx2
from pydantic import HttpUrl

from stepwell.errors import Invalid, Unavailable
from stepwell.services.records import Key, Record, new_id
from stepwell.services.secrets import Keyring
from stepwell.services.table import Table
from stepwell.services.writes import Delete, Put

KEY = Key("settings", "trace-receiver")
ROUTE = "/v1/traces"
TIMEOUT_SECONDS = 8


class Unacceptable(Unavailable):
    """The receiver refused this very request, and would refuse it again."""


class Receiver(Record):
    url: str
    content: bool
    """Whether questions, answers, passages and tools' texts go too."""
    header_names: tuple[str, ...] = ()
    key_name: str | None = None

    @property
    def key(self) -> Key:
        return KEY


class Receivers:
    def __init__(self, table: Table, keyring: Keyring) -> None:
        self._table = table
        self._keyring = keyring

    async def current(self) -> Receiver | None:
        return await self._table.get(Receiver, KEY)

    async def set(self, url: str, content: bool, headers: dict[str, str] | None) -> None:
        """With `headers` absent the stored ones stay, but they never follow to another host."""
        old, new = await self.current(), Receiver(url=_traces_url(url), content=content)
        if headers:
            new.header_names, new.key_name = tuple(headers), f"otlp-{new_id()}"
            await self._keyring.update({new.key_name: json.dumps(headers)})
        elif headers is None and old and old.key_name:
            if urlsplit(old.url)[:2] != urlsplit(new.url)[:2]:
                raise Invalid("The saved headers are for another host. Enter them again, or none.")
            new.header_names, new.key_name = old.header_names, old.key_name
        await self._table.write(Put(new, overwrite=True))
        if old and old.key_name and old.key_name != new.key_name:
            await self._keyring.update({old.key_name: None})

    async def remove(self) -> None:
        if old := await self.current():
            await self._table.write(Delete(old))
            if old.key_name:
                await self._keyring.update({old.key_name: None})

    async def connect(self, receiver: Receiver) -> httpx2.AsyncClient:
        stored = await self._keyring.get(receiver.key_name) if receiver.key_name else None
        headers = httpx2.Headers(json.loads(stored or "{}"))
        headers["Content-Type"] = "application/x-protobuf"
        return httpx2.AsyncClient(headers=headers, timeout=TIMEOUT_SECONDS)

    async def probe(self) -> None:
        """Sends a request with no spans in it, and raises unless that is taken."""
        if (receiver := await self.current()) is None:
            raise Invalid("No receiver is set. Save its address first.")
        async with await self.connect(receiver) as client:
            await deliver(client, receiver, b"\n\0")  # One empty `resource_spans`.


async def deliver(client: httpx2.AsyncClient, receiver: Receiver, request: bytes) -> None:
    try:
        reply = await client.post(receiver.url, content=request)
    except httpx2.HTTPError as error:
        cause = type(error).__name__
        raise Unavailable(f"The receiver can't be reached ({cause}). Check its address.") from error
    status = reply.status_code
    if status in (400, 413):
        raise Unacceptable(f"The receiver refused a trace (HTTP {status}).")
    if status in (401, 403):
        raise Unavailable(f"The receiver refused our key (HTTP {status}). Check the headers.")
    if not reply.is_success:
        raise Unavailable(f"The receiver answered HTTP {status}. Check its address and its logs.")
    if "html" in reply.headers.get("content-type", ""):
        raise Unavailable("That address serves a web page. Give the receiver's OTLP/HTTP address.")


def _traces_url(url: str) -> str:
    """People paste the whole route as often as the base URL, so both work."""
    try:
        parts = urlsplit(str(HttpUrl(url.strip())))
    except ValueError:
        raise Invalid("Give an OTLP/HTTP address, such as http://localhost:4318.") from None
    if "@" in parts.netloc or parts.query:
        raise Invalid("Put keys in the headers. The address is shown, and isn't kept secret.")
    path = parts.path.rstrip("/").removesuffix(ROUTE) + ROUTE
    return parts._replace(path=path, fragment="").geturl()
