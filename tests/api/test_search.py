import json

import pytest

from tests.support.cloud import free_port
from tests.support.stack import wait_until

TERMS = "\n\n".join(f"Clause {n} of the terms binds both parties. " * 24 for n in range(5))
FILES = {
    "猫.md": "我家的猫喜欢晒太阳。",
    "tower.md": "東京タワーは港区にあります。",
    "model.md": "Model ＸＰ５００ ships in May.",
    "parser.md": "The parser is written in C++. [bold]Really.[/bold]",
    "kernel.md": "The kernel is written in C.",
    "ratio.md": 'Keep a:b below two, and say "when".',
    "lease.md": f"# Lease\n\n## Terms\n\n{TERMS} Subletting is forbidden.\n\n## Keys\n\nTwo sets.",
}


@pytest.fixture(scope="module")
def owner(stack):
    return stack.new_user()


@pytest.fixture(scope="module")
def collection(owner):
    url = "/api/collections/" + owner.post("/api/collections", json={"name": "Odds"}).json()["id"]
    files = [("file", (path, text.encode())) for path, text in FILES.items()]
    owner.post(f"{url}/documents", files=files).raise_for_status()
    wait_until(lambda: owner.get(url).json()["counts"]["ready"] == len(FILES))
    return url


@pytest.fixture
def search(owner, collection):
    return lambda query, **rest: owner.post(f"{collection}/search", json={"query": query, **rest})


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("晒太阳", "猫.md"),
        ("港", "tower.md"),
        ("タワー", "tower.md"),
        ("xp500", "model.md"),
        ("ＫＥＲＮＥＬ", "kernel.md"),
        ("C++", "parser.md"),
        ("a:b", "ratio.md"),
        ('"when', "ratio.md"),
    ],
)
def test_any_script_is_found_and_nothing_is_read_as_syntax(search, query, path):
    reply = search(query, k=1).json()

    [hit] = reply["items"]
    assert (hit["path"], hit["text"]) == (path, FILES[path])
    assert (reply["next"], reply["warnings"], reply["stages"]) == (None, [], [])


def test_the_playground_overrides_settings_for_one_search_and_sees_the_stages(search, owner):
    wide = search("subletting", settings={"widen": True, "match": "keywords"}, explain=True).json()
    usual = search("subletting").json()

    [hit] = wide["items"]
    markdown = owner.get(f"/api/documents/{hit['document_id']}/text").text
    assert hit["text"] == markdown[hit["start"] : hit["end"]]
    assert "Clause 0" in hit["text"] and "Two sets" not in hit["text"]
    assert "Clause 0" not in usual["items"][0]["text"]
    names = [stage["name"] for stage in wide["stages"]]
    assert names == ["keywords", "fusion", "diversity", "merge", "widen"]


def test_a_bad_request_is_refused(search):
    for reply in (
        search("  "),
        search("x" * 10_001),
        search("rent", k=0),
        search("rent", k=101),
        search("rent", settings={"fuson": "rrf"}),
    ):
        assert reply.status_code in (400, 422)


def test_another_user_cant_search_it(stack, collection):
    assert stack.client().post(f"{collection}/search", json={"query": "猫"}).status_code == 404


def test_only_an_admin_sets_the_cluster_and_no_reply_shows_its_password(stack, owner):
    route = "/api/search/opensearch"
    cluster = {"url": f"http://127.0.0.1:{free_port()}", "auth": "basic", "password": "hunter2"}
    admin = stack.client()

    assert owner.put(route, json=cluster | {"username": "ada"}).status_code == 403
    incomplete = admin.put(route, json=cluster)
    unreachable = admin.put(route, json=cluster | {"username": "ada"})

    assert "username" in incomplete.text and "can't be reached" in unreachable.text
    assert "hunter2" not in incomplete.text + unreachable.text
    assert admin.get(route).json() is None


def test_the_command_prints_passages_as_they_are(stack, owner, collection):
    command = ["search", "C++", "--collection", "Odds", "-k", "1"]
    env = {"STEPWELL_API_KEY": owner.api_key}

    plain, as_json = stack.cli(*command, env=env), stack.cli(*command, "--json", env=env)

    assert plain.stdout.startswith("1. parser.md") and FILES["parser.md"] in plain.stdout
    assert json.loads(as_json.stdout)["items"][0]["path"] == "parser.md"
