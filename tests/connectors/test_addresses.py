from ipaddress import ip_address

import pytest

from stepwell.connectors.addresses import AllowedHosts, is_public, web_url
from stepwell.errors import Invalid


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 224.0.0.1
    255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1
    64:ff9b::10.0.0.1 2002:7f00:1::""".split(),  # noqa: SIM905
)
def test_an_inner_address_is_not_public_however_it_is_spelt(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800::1", "64:ff9b::93.184.215.14"])
def test_an_address_on_the_internet_is_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    "text", ["", "example.com", "file:///notes", "http://", "http://a:99999", "http://a\n.b/"]
)
def test_only_whole_http_addresses_are_taken(text):
    with pytest.raises(Invalid, match="isn't a web address"):
        web_url(text)


@pytest.mark.parametrize(
    ("rule", "host", "port", "admitted"),
    [
        (" Wiki.Corp ", "wiki.corp", 8080, True),
        ("wiki.corp", "evilwiki.corp", 80, False),
        ("wiki.corp:80", "wiki.corp", 80, True),
        ("wiki.corp:80", "wiki.corp", 8080, False),
        ("*.corp", "a.b.corp", 443, True),
        ("*.corp", "acorp", 443, False),
        ("*.corp:80", "a.corp", 81, False),
        ("[::1]:80", "::1", 80, True),
        ("bücher.corp", "xn--bcher-kva.corp", 80, True),
    ],
)
def test_a_rule_admits_only_what_it_names(rule, host, port, admitted):
    assert AllowedHosts(hosts=(rule,)).admits(host, port) is admitted
