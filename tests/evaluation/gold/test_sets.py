from stepwell.evaluation.gold.files import read_gold
from tests.support.evaluating import case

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
