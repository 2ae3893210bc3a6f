import pytest

from stepwell.errors import Invalid
from stepwell.experts.folder import ExpertFolder
from stepwell.experts.packing.zips import unzip
from tests.support.skills import add_skill, skill_md, upload

IMPORT = "/api/experts/import"
FOLDER = {
    "clerk/expert.yaml": "name: clerk\ntools: []\nskills: [five-whys]\nquestions: [退款吗, No]",
    "clerk/instructions.md": "You are the clerk.",
    "clerk/skills/refunds/SKILL.md": skill_md(),
    "clerk/skills/refunds/scripts/sum.py": "print(2)",
    "clerk/files/data/orders.csv": "id\n1\n",
}
DOCUMENTS = {"clerk/documents/terms.md": "Refunds take nine days."}


async def collections(person):
    return (await person.ok("GET", "/api/collections"))["items"]


async def test_an_export_imports_as_the_same_expert(harness):
    admin, member = harness.admin, await harness.member()
    await upload(admin, IMPORT, FOLDER)
    exported = (await admin.get("/api/experts/clerk/export")).content
    assert unzip(exported)["clerk/skills/refunds/scripts/sum.py"] == b"print(2)"
    assert (await upload(member, IMPORT, exported)).status_code == 201
    assert (await member.get("/api/experts/clerk/export")).content == exported
    definition = (await member.ok("GET", "/api/experts/clerk"))["definition"]
    assert definition["files"] == [{"path": "data/orders.csv", "size": 5}]
    assert (definition["outline"]["tools"], definition["outline"]["questions"]) == (
        [],
        ["退款吗", "No"],
    )


async def test_an_import_leaves_my_skill_of_the_same_name_alone(harness, provider):
    mine = await add_skill(harness.admin, skill_md(instructions="Never refund."))
    await upload(harness.admin, IMPORT, FOLDER)
    await harness.ask("/refunds", await harness.admin.conversation(expert="clerk"))
    assert "within 30 days" in provider.chats()[-1].question
    assert (await harness.admin.ok("GET", mine))["instructions"] == "Never refund."


async def test_importing_again_makes_a_revision_and_no_second_collection(harness):
    admin, changed = harness.admin, FOLDER | DOCUMENTS | {"clerk/instructions.md": "Changed."}
    await upload(admin, IMPORT, FOLDER | DOCUMENTS)
    assert (await upload(admin, IMPORT, changed)).status_code == 409
    assert (await upload(admin, IMPORT, changed, replace=True)).json()["revision"] == 2
    assert [each["name"] for each in await collections(admin)] == ["clerk documents"]


async def test_an_export_carries_no_collection_to_someone_who_cannot_read_it(harness):
    admin, member = harness.admin, await harness.member()
    await upload(admin, IMPORT, FOLDER | DOCUMENTS)
    exported = (await admin.get("/api/experts/clerk/export")).content
    assert not any(b"nine days" in content for content in unzip(exported).values())
    assert (await upload(member, IMPORT, exported)).json()["left_out"] == 1
    assert await collections(member) == []


async def test_a_bundled_table_becomes_one_catalog_that_is_not_shared(harness, provider):
    admin, member = harness.admin, await harness.member()
    folder = {"expert.yaml": "name: a\ninstructions: Sell.", "catalogs/parts.csv": "id,kg\nA,2\n"}
    for _ in range(2):
        await upload(admin, IMPORT, folder, replace=True)
    [catalog] = (await admin.ok("GET", "/api/catalogs"))["items"]
    assert (catalog["name"], catalog["row_count"]) == ("parts", 1)
    await admin.ok("PATCH", "/api/experts/a", everyone=True)
    for person in (admin, member):
        await harness.ask("Hello", await person.conversation(expert="a"), person)
        assert ("query_catalog" in provider.chats()[-1].tools) == (person is admin)


async def test_a_refused_folder_leaves_no_collection(harness):
    faulty = FOLDER | DOCUMENTS | {"clerk/expert.yaml": "name: clerk\ntools: [nope]"}
    assert (await upload(harness.admin, IMPORT, faulty)).status_code == 422
    assert await collections(harness.admin) == []


async def test_a_faulty_second_table_is_named_and_leaves_no_first_catalog(harness):
    tables = {"clerk/catalogs/parts.csv": "id,kg\nA,2\n", "clerk/catalogs/tools.csv": ""}
    reply = await upload(harness.admin, IMPORT, FOLDER | DOCUMENTS | tables)
    assert reply.status_code == 422 and "catalogs/tools.csv: " in reply.text
    assert (await harness.admin.ok("GET", "/api/catalogs"))["items"] == []
    assert await collections(harness.admin) == []


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"instructions.md": b"x"}, "one expert.yaml"),
        ({"expert.yaml": b"name: a"}, "instructions.md is missing"),
        ({"expert.yaml": b"name: a\ntool: []", "instructions.md": b"x"}, "expert.yaml: tool:"),
        ({"expert.yaml": b"name: a\ntools:", "instructions.md": b"x"}, "expert.yaml: tools:"),
        ({"expert.yaml": b"name: a", "docs/a.md": b"x"}, "docs/ has no meaning"),
    ],
)
def test_a_faulty_folder_is_refused_with_the_cause(files, fault):
    with pytest.raises(Invalid, match=fault):
        ExpertFolder.read(files)


async def test_every_example_installs_once_and_answers(harness):
    admin = harness.admin
    examples = (await admin.ok("GET", "/api/experts/examples"))["items"]
    assert "analyst" in [example["name"] for example in examples]
    for example in examples:
        path = f"/api/experts/examples/{example['name']}"
        assert await admin.ok("POST", path) == await admin.ok("POST", path)
        task = await harness.ask("Hello", await admin.conversation(expert=example["name"]))
        assert (task["status"], task["expert_revision"]) == ("completed", 1)
    assert all(e["installed"] for e in (await admin.ok("GET", "/api/experts/examples"))["items"])
    assert (await admin.post("/api/experts/examples/nope")).status_code == 404
