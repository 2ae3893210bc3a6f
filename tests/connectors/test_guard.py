"""Names come from a fake resolver, and every address is a loopback server of the test's own."""

import gzip
import ssl
from datetime import datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from stepwell.connectors import guard as guarding
from stepwell.connectors import pinning
from stepwell.connectors.addresses import Barred
from stepwell.errors import Invalid, TooLarge, Unavailable

LIMITS = {"max_bytes": 100_000, "seconds": 5}


async def test_a_private_host_is_refused_until_an_admin_allows_it(harness, guard, site):
    site.serve("/", "Hello")
    url = f"http://wiki.test:{site.port}/"
    with pytest.raises(Barred, match=f"add wiki.test:{site.port} to the allowed hosts"):
        await guard.download(url, **LIMITS)
    assert site.visits == []

    member = await harness.member()
    assert (await member.put("/api/allowed-hosts", json={"hosts": []})).status_code == 403
    mistyped = await harness.admin.put("/api/allowed-hosts", json={"hosts": [url]})
    assert "with no path" in mistyped.json()["detail"]
    await harness.admin.ok("PUT", "/api/allowed-hosts", hosts=["wiki.test"])

    assert (await guard.download(url, **LIMITS)).content == b"Hello"
    assert site.visits == [(f"wiki.test:{site.port}", "/")]


async def test_a_redirect_is_checked_like_the_first_address(guard, site, new_site):
    await guard.allow([f"wiki.test:{site.port}"])
    with new_site() as inner:
        site.redirect("/", f"http://127.0.0.1:{inner.port}/")
        with pytest.raises(Barred):
            await guard.download(f"http://wiki.test:{site.port}/", **LIMITS)
        assert inner.visits == []


async def test_a_changed_dns_answer_is_never_connected_to(guard, site, names, monkeypatch):
    """The test's server counts as public for the first answer, and as itself for the second."""
    verdicts = iter([True, False])
    monkeypatch.setattr(guarding, "is_public", lambda _: next(verdicts))
    site.redirect("/", "/again")

    with pytest.raises(Barred):
        await guard.download(f"http://wiki.test:{site.port}/", **LIMITS)

    # Only the fake resolver knows this name, so the visit went to the address that was checked.
    assert site.visits == [(f"wiki.test:{site.port}", "/")]
    assert names.asked == ["wiki.test", "wiki.test"]


async def test_one_private_address_among_public_ones_bars_the_host(guard, site, names, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(guarding, "is_public", lambda _: next(verdicts))
    names.answers["wiki.test"] = [["127.0.0.1", "127.0.0.1"]]
    with pytest.raises(Barred):
        await guard.check(f"http://wiki.test:{site.port}/")


async def test_each_failure_names_its_cause(guard, site):
    await guard.allow(["wiki.test"])
    site.redirect("/loop", "/loop")
    site.redirect("/file", "ftp://wiki.test/notes")
    site.serve("/packed", gzip.compress(bytes(5_000_000)), Content_Encoding="gzip")
    site.serve("/slow", None)
    failures = {
        "/loop": (Invalid, "redirects more than 5"),
        "/file": (Invalid, "isn't a web address"),
        "/packed": (TooLarge, "0.1 MB"),
        "/gone": (Unavailable, "404 Not Found"),
    }
    for path, (error, words) in failures.items():
        with pytest.raises(error, match=words):
            await guard.download(f"http://wiki.test:{site.port}{path}", **LIMITS)
    with pytest.raises(Unavailable, match=r"within 0\.2 s"):
        await guard.download(f"http://wiki.test:{site.port}/slow", max_bytes=9, seconds=0.2)
    with pytest.raises(Unavailable, match="no host named"):
        await guard.download("http://unknown.test/", **LIMITS)


async def test_a_certificate_is_checked_against_the_name_not_the_address(
    guard, names, new_site, tmp_path, monkeypatch
):
    pem = tmp_path / "wiki.pem"
    pem.write_bytes(self_signed("wiki.test"))
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(pem)
    monkeypatch.setattr(pinning, "_tls", lambda: ssl.create_default_context(cafile=pem))
    names.answers["other.test"] = [["127.0.0.1"]]
    await guard.allow(["*.test"])

    with new_site(serving) as site:
        site.serve("/", "Hello")
        page = await guard.download(f"https://wiki.test:{site.port}/", **LIMITS)
        assert page.content == b"Hello"
        with pytest.raises(Unavailable, match="mismatch"):
            await guard.download(f"https://other.test:{site.port}/", **LIMITS)


def self_signed(host):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={host}")
    since, until = (datetime.now() + timedelta(days) for days in (-2, 2))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, since, until)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return certificate.public_bytes(pem) + private
