"""Which addresses belong to the public internet, and which hosts an admin has allowed besides."""

import re
from ipaddress import IPv4Address, IPv6Address, IPv6Network
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from stepwell.errors import Invalid
from stepwell.services.records import Key, Record

if TYPE_CHECKING:
    from httpx2 import URL

Address = IPv4Address | IPv6Address

LONGEST_URL = 8000
PORTS = {"http": 80, "https": 443}

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_RULE = re.compile(r"(?P<host>(?:\*\.)?[\w-]+(?:\.[\w-]+)*|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?")


class Barred(Invalid):
    def __init__(self, host: str, port: int) -> None:
        super().__init__(
            f"{host} is on a private network or on this machine, so Stepwell won't connect to it. "
            f"An admin can add {authority(host, port)} to the allowed hosts."
        )


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        # These forms carry an IPv4 address, and that is where their packets end up.
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if carried := address.ipv4_mapped or address.sixtofour:
            return is_public(carried)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast


def web_url(text: str) -> "URL":
    from httpx2 import URL, InvalidURL

    try:
        url = URL(text.strip())
        if (
            len(text) <= LONGEST_URL
            and url.scheme in PORTS
            and url.host
            and 0 < port_of(url) < 2**16
        ):
            return url
    except (InvalidURL, UnicodeError):
        pass
    raise Invalid("That isn't a web address. Give a whole one, such as https://example.com/page.")


def host_of(url: "URL") -> str:
    return url.raw_host.decode().removesuffix(".")


def port_of(url: "URL") -> int:
    return PORTS[url.scheme] if url.port is None else url.port


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _rule(text: str) -> str:
    found = _RULE.fullmatch(text.strip().lower())
    if not found or int(found["port"] or 0) >= 2**16:
        raise ValueError(
            f"{text[:80]!r} isn't a host. Write wiki.corp, wiki.corp:8080 or *.corp, with no path."
        )
    port = f":{int(found['port'])}" if found["port"] else ""
    return found["host"].encode("idna").decode() + port


HostRule = Annotated[str, AfterValidator(_rule)]
"""`host`, `host:port` or `*.domain`."""


class AllowedHosts(Record):
    """Hosts that may be reached even though their addresses aren't public."""

    hosts: tuple[HostRule, ...] = ()

    @property
    def key(self) -> Key:
        return Key("settings", "allowed-hosts")

    def admits(self, host: str, port: int) -> bool:
        whole = authority(host, port)
        return any(
            name == rule or (rule.startswith("*.") and name.endswith(rule[1:]))
            for rule in self.hosts
            for name in (whole, whole.rpartition(":")[0])
        )
