"""Collections and documents through the real stack."""

import os
import signal
from datetime import UTC, datetime

import httpx2
import pytest

from tests.knowledge.reading.files import zipped
from tests.support.provider import Gate
from tests.support.stack import wait_until

NOTE = "# Otters\n\nOtters hold hands while they sleep."


@pytest.fixture
def owner(stack):
    return stack.new_user("Owner")


@pytest.fixture
def shelf_url(owner):
    created = owner.post("/api/collections", json={"name": "docs"}).raise_for_status()
    return f"/api/collections/{created.json()['id']}"


def send(client, url, files):
    return client.post(f"{url}/documents", files=[("file", each) for each in files.items()])


def settled(client, url):
    wait_until(lambda: not client.get(url).json()["counts"]["indexing"], what="ingestion")
    return {each["path"]: each for each in client.get(f"{url}/documents").json()["items"]}


def added(client, url, files):
    assert send(client, url, files).status_code == 202
    return settled(client, url)


def found(client, url, query):
    return client.post(f"{url}/search", json={"query": query}).raise_for_status().json()["items"]


def test_files_become_searchable_and_a_corrupt_one_fails_alone(owner, shelf_url):
    files = {
        'notes\\水獭 "🦦".md': NOTE,
        "../bad.pdf": b"%PDF-1.7\nnot really",
        "notes/.DS_Store": b"\0\0",
        "more.zip": zipped({"birds/herons.txt": "Herons wade in the shallows."}),
    }
    documents = added(owner, shelf_url, files)
    assert [(path, each["status"]) for path, each in documents.items()] == [
        ("bad.pdf", "failed"),
        ("more.zip", "ready"),
        ("more.zip/birds/herons.txt", "ready"),
        ('notes/水獭 "🦦".md', "ready"),
    ]
    assert "damaged" in documents["bad.pdf"]["error"]
    assert found(owner, shelf_url, "otters sleep")[0]["path"] == 'notes/水獭 "🦦".md'

    url = "/api/documents/" + documents['notes/水獭 "🦦".md']["id"]
    assert owner.get(f"{url}/text").text.strip() == NOTE
    assert owner.get(f"{url}/chunks").json()["items"][0]["title"] == "Otters"
    [revision] = owner.get(f"{url}/revisions").json()["items"]
    assert (revision["parser"], revision["chunks"], revision["current"]) == ("markdown", 1, True)
    assert revision["seconds"] > 0

    original = owner.get(f"{url}/original")
    assert original.text == NOTE
    assert original.headers["content-disposition"].startswith("attachment;")
    assert original.headers["x-content-type-options"] == "nosniff"
    assert "sandbox" in original.headers["content-security-policy"]

    assert owner.delete(url).status_code == 204
    assert 'notes/水獭 "🦦".md' not in [hit["path"] for hit in found(owner, shelf_url, "otters")]


def test_the_list_is_paged_and_filtered(owner, shelf_url):
    added(owner, shelf_url, {"a.md": NOTE, "B.md": NOTE, "c.md": ""})
    since = datetime.now(UTC).isoformat()
    added(owner, shelf_url, {"a.md": NOTE, "d.md": NOTE})

    def paths(**params):
        page = owner.get(f"{shelf_url}/documents", params=params).json()
        rest = paths(**params | {"cursor": page["next"]}) if page["next"] else []
        return [each["path"] for each in page["items"]] + rest

    assert paths(limit=3) == ["a.md", "B.md", "c.md", "d.md"]
    assert paths(status="failed") == ["c.md"]
    assert paths(changed_since=since) == ["d.md"]
    assert paths(q="b.") == ["B.md"]


def test_bad_uploads_are_refused_with_the_cause(owner, shelf_url):
    url = f"{shelf_url}/documents"
    multipart = {"content-type": "multipart/form-data; boundary=x"}
    refusals = [
        (owner.post(url, json={}), "multipart"),
        (owner.post(url, content=b"nonsense", headers=multipart), "multipart"),
        (owner.post(url, files={"other": ("a.md", NOTE)}), "`file`"),
        (owner.post(url, files=[("file", ("a.md", "1")), ("file", ("./a.md", "2"))]), "both named"),
        (send(owner, shelf_url, {"x" * 1000: NOTE}), "900 characters"),
        (send(owner, shelf_url, {"big.txt": b"x" * 4_500_000}), "4 MB"),
        (owner.post(f"{shelf_url}/uploads", json={"path": "a.pdf", "size": 10**9}), "200 MB"),
    ]
    for response, cause in refusals:
        assert response.is_client_error and cause in response.json()["detail"], response.text
    assert settled(owner, shelf_url) == {}


def test_a_large_file_goes_straight_to_storage_and_comes_back_from_it(owner, shelf_url):
    content = b"<html><body><p>Otters hold hands.</p><!--" + b"x" * 4_300_000 + b"--></body></html>"

    def upload():
        about = {"path": "big.html", "size": len(content)}
        begun = owner.post(f"{shelf_url}/uploads", json=about).json()
        complete = f"{shelf_url}/uploads/{begun['id']}/complete"
        assert owner.post(complete).status_code == 409
        httpx2.put(begun["url"], content=content, trust_env=False).raise_for_status()
        document = owner.post(complete).raise_for_status().json()
        assert owner.post(complete).json()["id"] == document["id"]
        return settled(owner, shelf_url)["big.html"]

    document = upload()
    assert document["status"] == "ready"
    assert upload() == document
    link = owner.get(f"/api/documents/{document['id']}/original/link").json()["url"]
    download = httpx2.get(link, trust_env=False)
    assert download.content == content
    assert download.headers["content-disposition"].startswith("attachment;")


def test_a_draft_is_locked_optimistically_and_searchable_only_once_published(owner, shelf_url):
    url = f"/api/documents/{added(owner, shelf_url, {'a.md': NOTE})['a.md']['id']}"
    begun = owner.get(f"{url}/draft").json()
    assert (begun["text"], begun["version"]) == (NOTE, None)
    saved = owner.put(f"{url}/draft", json=begun | {"text": "Herons wade."}).json()
    assert owner.put(f"{url}/draft", json=begun | {"text": "Voles dig."}).status_code == 409
    assert "Otters" in owner.get(f"{url}/text").text

    newer = added(owner, shelf_url, {"a.md": "Otters dive."})["a.md"]
    assert owner.post(f"{url}/draft/publish", json=saved).status_code == 409
    saved = owner.put(f"{url}/draft", json=saved | {"base": newer["revision"]}).json()
    assert owner.post(f"{url}/draft/publish", json=saved).status_code == 202
    settled(owner, shelf_url)
    assert "Herons wade." in found(owner, shelf_url, "herons")[0]["text"]
    assert owner.get(f"{url}/draft").json()["version"] is None
    assert "hold hands" in owner.get(f"{url}/text", params={"revision": begun["base"]}).text


def every_route(client, collection, document):
    """The status of each route that reads, and of each that writes. The deletions come last."""
    reads = [collection, f"{collection}/documents", document]
    reads += [f"{document}/{each}" for each in ("text", "chunks", "revisions", "original")]
    version = {"version": "1"}
    return {client.get(url).status_code for url in [*reads, f"{document}/original/link"]}, {
        response.status_code
        for response in (
            send(client, collection, {"b.md": NOTE}),
            client.post(f"{collection}/uploads", json={"path": "b.md", "size": 1}),
            client.post(f"{collection}/uploads/1/complete"),
            client.patch(collection, json={"everyone": True}),
            client.post(f"{collection}/rebuild"),
            client.post(f"{document}/retry"),
            client.get(f"{document}/draft"),
            client.put(f"{document}/draft", json={"text": "Mine."}),
            client.post(f"{document}/draft/publish", json=version),
            client.delete(f"{document}/draft", params=version),
            client.delete(document),
            client.delete(collection),
        )
    }


def test_only_those_it_is_shared_with_know_of_a_collection(stack, owner, shelf_url):
    document = f"/api/documents/{added(owner, shelf_url, {'a.md': NOTE})['a.md']['id']}"
    other = stack.new_user()

    def is_listed():
        listed = other.get("/api/collections").json()["items"]
        return any(shelf_url.endswith(each["id"]) for each in listed)

    for outsider in (other, stack.client()):
        assert every_route(outsider, shelf_url, document) == ({404}, {404})
    assert not is_listed()

    for sharing in ({"readers": [other.user_id]}, {"readers": [], "everyone": True}):
        owner.patch(shelf_url, json=sharing).raise_for_status()
        assert every_route(other, shelf_url, document) == ({200}, {403})
        assert is_listed()

    owner.patch(shelf_url, json={"everyone": False, "writers": [other.user_id]})
    assert added(other, shelf_url, {"b.md": NOTE})["b.md"]["status"] == "ready"
    assert other.delete(shelf_url).status_code == 403
    assert owner.patch(shelf_url, json={"readers": ["nobody"]}).status_code == 404

    assert owner.delete(shelf_url).status_code == 204
    assert every_route(owner, shelf_url, document) == ({404}, {404})


def test_ingestion_outlives_its_worker_and_then_the_whole_stack(stack, provider, owner, shelf_url):
    gates = [Gate(), Gate()]

    def hold(request):
        if request.attempt < len(gates):
            gates[request.attempt].reached.set()
            request.abandoned.wait(60)

    provider.script(hold, route="embeddings", marker="Otters")
    send(owner, shelf_url, {"a.md": NOTE}).raise_for_status()
    assert gates[0].reached.wait(120)
    for pid in stack.worker_pids("ingest"):
        os.kill(pid, signal.SIGKILL)
    assert gates[1].reached.wait(120)
    stack.kill()
    stack.start()
    assert settled(owner, shelf_url)["a.md"]["status"] == "ready"
    assert found(owner, shelf_url, "otters")
