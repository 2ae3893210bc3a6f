from stepwell.assets import asset
from stepwell.evaluation.gold.files import read_gold
from stepwell.experts.examples import example
from stepwell.tasks.cards import Slots
from tests.support.evaluating import case

CATEGORIES = {"happy", "edge", "error", "adversarial", "regression"}
WITH_IMAGE = (
    "expert: analyst\ncases: [{id: a/1, input: b, images: [images/c.png], expect: {equals: d}}]"
)


async def test_a_set_can_be_replaced_trimmed_downloaded_and_deleted(harness, evaluations):
    admin = harness.admin
    gold = await evaluations.add_set([case("a", equals="x"), case("b", equals="y")])
    path = f"/api/gold-sets/{gold}"
    await admin.ok("DELETE", f"{path}/cases?case_id=a")
    assert [each["id"] for each in (await admin.ok("GET", f"{path}/cases"))["items"]] == ["b"]

    parts = [("file", ("checks.yaml", WITH_IMAGE)), ("file", ("c.png", b"picture"))]
    assert "names the image" in (await admin.put(f"{path}/file", files=parts[:1])).json()["detail"]
    assert (await admin.post("/api/gold-sets", files=parts)).status_code == 409
    assert (await admin.put(f"{path}/file", files=parts)).json()["size"] == 1
    [only], expert = read_gold("a.yaml", (await admin.get(f"{path}/file")).content, None)
    assert (expert, only.id, only.images[0].data) == ("analyst", "a/1", "cGljdHVyZQ==")

    await admin.ok("DELETE", path)
    assert (await admin.ok("GET", "/api/gold-sets"))["items"] == []


async def test_members_can_neither_read_nor_run_the_stored_sets(harness, evaluations):
    gold, member = await evaluations.add_set([case("a", equals="x")]), await harness.member()
    for path in (
        "gold-sets",
        f"gold-sets/{gold}/cases",
        f"gold-sets/{gold}/file",
        "reviews/feedback",
    ):
        assert (await member.get(f"/api/{path}")).status_code == 403
    assert (await member.post("/api/evaluations", json={"gold_set_id": gold})).status_code == 403


async def test_the_example_sets_name_only_what_their_experts_have(harness):
    for _ in range(2):
        await harness.admin.ok("POST", "/api/gold-sets/examples")
    sets = (await harness.admin.ok("GET", "/api/gold-sets"))["items"]
    assert sorted(gold["expert"] for gold in sets) == ["advisor", "analyst", "investigator"]
    for gold in sets:
        documents = {p.name for p in (asset("examples") / "experts" / gold["expert"]).rglob("*.md")}
        cases = await harness.app.evaluation.sets.cases(gold["id"])
        assert {each.category for each in cases} == CATEGORIES
        chosen = example(gold["expert"]).outline.tools
        for each in cases:
            assert set(each.expect.sources) <= documents
            # To bar a tool that isn't offered is a check that can't fail.
            for name in (*each.expect.tools, *each.expect.not_tools):
                tool = harness.registry.tools[name]
                assert (tool.read_only or tool.contained) and name in (chosen or [name])
            assert each.expect.slots.keys() <= Slots.model_fields.keys()
