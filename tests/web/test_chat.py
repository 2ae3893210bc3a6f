import io

from PIL import Image
from playwright.sync_api import expect

from tests.support.provider import Call, Fail, Gate, Say, rounds
from tests.web.steps import ask, button, collection_with, expect_finished, last_turn, message_box

COUNTING = "one two three four five six"


def test_an_input_methods_enter_sends_nothing_and_a_refresh_replays_then_follows(page, provider):
    gate = Gate()
    provider.script(Say(COUNTING, gate=gate, gate_after=4))
    box = message_box(page)
    box.fill("数")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})  # As Safari reports it.
    ask(page, "数一数")
    expect(last_turn(page)).to_contain_text("one two")

    page.reload()
    expect(last_turn(page)).to_contain_text("one two")
    expect(last_turn(page)).not_to_contain_text("six")
    gate.open()

    expect_finished(page)
    expect(page.get_by_text(COUNTING, exact=True)).to_be_visible()
    assert [request.question for request in provider.chats(role="chat")] == ["数一数"]


def test_a_stopped_answer_resumes_without_doubled_text(page, provider):
    provider.script(Say(COUNTING, gate=Gate(), gate_after=4))
    ask(page, "Count")
    expect(last_turn(page)).to_contain_text("one two")
    button(page, "Stop").click()
    expect(button(page, "Resume")).to_be_visible()

    page.reload()
    provider.script(COUNTING)
    button(page, "Resume").click()

    expect(page.get_by_text(COUNTING, exact=True)).to_be_visible()
    expect_finished(page)
    assert last_turn(page).inner_text().count("one two") == 1


def test_a_failed_turn_says_why_and_can_be_resumed_edited_and_regenerated(page, provider):
    provider.script(Fail(400, "The model is resting"))
    ask(page, "First")
    expect(page.get_by_role("alert")).to_contain_text("The model is resting")

    provider.script(lambda request: f"Heard {request.question}")
    button(page, "Resume").click()
    expect(last_turn(page)).to_contain_text("Heard First")

    button(page, "Edit and resend").click()
    page.get_by_role("textbox", name="Edit and resend").fill("Second")
    button(page, "Resend").click()
    expect(last_turn(page)).to_contain_text("Heard Second")

    provider.script("Another try")
    button(page, "Regenerate").click()
    expect(last_turn(page)).to_contain_text("Another try")
    expect(page.get_by_role("article")).to_have_count(1)


def test_a_send_whose_reply_is_lost_keeps_its_text_and_runs_once(page, provider):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/messages", lose_the_reply, times=1)
    ask(page, "Only once")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    expect(message_box(page)).to_have_value("Only once")

    button(page, "Try again").click()
    expect_finished(page)
    expect(message_box(page)).to_have_value("")
    expect(page.get_by_role("article")).to_have_count(1)
    assert len(provider.chats(role="chat")) == 1


def test_one_call_is_approved_and_another_denied(visit, member, stack, provider, request):
    collection, _ = collection_with(member, {"tides.md": "High tide is at noon."})
    calls = [Call("list_documents", {"path_contains": part}) for part in ("tides", "moon")]
    provider.script(rounds(Say("Let me look.", calls=calls), "All done."), role="chat")
    admin, tool = stack.client(), "/api/tools/list_documents"
    request.addfinalizer(lambda: admin.put(tool, json={"permission": None}))
    admin.put(tool, json={"permission": "ask"}).raise_for_status()

    page = visit(member.api_key, f"/?collection={collection}")
    ask(page, "When is high tide?")
    asking = page.get_by_role("group", name="Approval needed")
    expect(asking).to_have_count(2)
    button(asking.filter(has_text="tides"), "Approve").click()
    expect(asking).to_have_count(1)
    button(asking, "Deny").click()

    expect(last_turn(page)).to_contain_text("All done.")
    expect(page.get_by_role("button", name="Failed list_documents moon")).to_be_visible()
    page.get_by_role("button", name="Completed list_documents tides").click()
    expect(last_turn(page)).to_contain_text("tides.md")

    page.goto("/tasks")
    page.get_by_role("main").get_by_role("link", name="When is high tide?").click()
    expect(page.get_by_role("region", name="Checkpoints")).to_contain_text("Round 2")


def test_hostile_markdown_runs_nothing_and_loads_nothing(page, provider, stack):
    bait = f"{stack.url}/bait"  # The CSP allows this host, so only the renderer can refuse it.
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    attempts = [
        "<script>window.ran = true</script>",
        f"<img src='{bait}' onerror='window.ran = true'>",
        f"<iframe src='{bait}'></iframe>",
        f"![chart]({bait})",
        "[press](javascript:window.ran=true)",
        "| a | b |\n|---|---|\n| safe | table |",
    ]
    provider.script("\n\n".join(attempts))
    ask(page, "<b>Show</b> me")
    expect_finished(page)
    page.get_by_text("press", exact=True).click()

    expect(page.get_by_role("cell", name="safe")).to_be_visible()
    expect(last_turn(page)).to_contain_text("<script>window.ran = true</script>")
    expect(last_turn(page).locator("script, img, iframe, a, b")).to_have_count(0)
    assert page.evaluate("window.ran") is None
    assert bait not in requested


def test_a_large_picture_is_made_small_enough_and_reaches_the_model(page, provider):
    noise = io.BytesIO()
    Image.effect_noise((2400, 1800), 60).save(noise, "PNG", compress_level=1)
    assert noise.tell() > 3_000_000
    picture = {"name": "photo.png", "mimeType": "image/png", "buffer": noise.getvalue()}
    page.locator("input[type=file]").set_input_files(picture)
    expect(page.get_by_role("img", name="Attached image")).to_be_visible()
    ask(page, "What is this?")

    expect_finished(page)
    expect(last_turn(page).get_by_role("img", name="Attached image")).to_be_visible()
    sent = str(provider.chats(role="chat")[0].body)
    assert "data:image/jpeg" in sent
    assert len(sent) < 1_000_000


def test_streaming_leaves_a_reader_who_scrolled_up_where_they_are(page, provider):
    gate = Gate()
    provider.script(Say("\n\n".join(f"Line {n}" for n in range(90)), gate=gate, gate_after=120))
    ask(page, "Go on at length")
    expect(page.get_by_text("Line 55", exact=True)).to_be_in_viewport()

    page.mouse.move(700, 300)
    page.mouse.wheel(0, -10_000)
    expect(page.get_by_text("Line 0", exact=True)).to_be_in_viewport()
    gate.open()
    expect_finished(page)
    expect(page.get_by_text("Line 0", exact=True)).to_be_in_viewport()

    button(page, "Go to the latest").click()
    expect(page.get_by_text("Line 89", exact=True)).to_be_in_viewport()
