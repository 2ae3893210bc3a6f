from tests.support.shelf import Shelf


async def test_a_reviewed_answer_is_saved_with_its_sources_where_they_may_be_read(
    harness, provider
):
    admin = harness.admin
    await admin.ok("GET", "/api/conversations")
    shelf = Shelf(harness.core, await harness.core.users.get("admin"), harness.app.knowledge)
    fares = await shelf.collection({"fares.md": "A return ticket costs 12 pounds."})
    provider.script("A return ticket costs 12 pounds [1].")
    task = await harness.ask(
        "What does a ticket cost?", await admin.conversation(collections=[fares.id])
    )

    async def save(collection_id, person=admin):
        body = {
            "collection_id": collection_id,
            "title": "Fares / tickets?",
            "text": "It is £12 [1].",
        }
        return await person.post(f"/api/tasks/{task['id']}/save", json=body)

    answers = await shelf.collection(name="Answers")
    document = (await save(answers.id)).json()
    await shelf.drain()
    text = (await admin.get(f"/api/documents/{document['id']}/text")).text
    assert "It is £12 (see source 1)." in text
    assert "Source 1: fares.md: A return ticket costs 12 pounds." in text

    await admin.ok("PATCH", f"/api/collections/{answers.id}", everyone=True)
    assert "not every reader" in (await save(answers.id)).json()["detail"]
    assert (await save(answers.id, await harness.member())).status_code == 404
