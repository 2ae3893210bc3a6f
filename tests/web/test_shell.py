import gzip

from playwright.sync_api import expect

from tests.web.steps import ask, button, expect_finished, last_turn, message_box


def test_a_link_signs_in_and_a_wrong_key_is_told_so(page, member):
    expect(message_box(page)).to_be_visible()
    assert member.api_key not in page.url
    expect(page.get_by_role("link", name="Admin")).to_have_count(0)

    with page.expect_event("load"):
        button(page, "Account: Member").click()
        page.get_by_role("menuitem", name="Sign out").click()
    key = page.get_by_label("API key or sign-in link")
    key.fill("sw_wrong")
    key.press("Enter")
    expect(page.get_by_text("This key isn't known here")).to_be_visible()

    key.fill(f" {member.api_key} ")
    key.press("Enter")
    expect(message_box(page)).to_be_visible()


def test_a_first_start_offers_an_example_with_questions(page):
    page.get_by_role("button", name="Try the example collection").click()
    suggestion = page.get_by_role("group", name="Suggested questions").get_by_role("button").first
    question = suggestion.inner_text()
    suggestion.click()

    expect_finished(page)
    expect(last_turn(page)).to_contain_text(question)
    expect(page.get_by_role("button", name="Retrieval")).to_be_visible()


def test_a_conversation_is_renamed_shared_and_deleted(page, stack):
    colleague = stack.new_user("Shared-with")
    ask(page, "Hello")
    expect_finished(page)

    def choose(title, item):
        button(page.get_by_role("main"), f"Options for {title}").click()
        page.get_by_role("menuitem", name=item).click()

    choose("Hello", "Rename")
    page.get_by_label("Title").fill("Plans")
    button(page, "Save").click()
    choose("Plans", "Share")
    page.get_by_placeholder("Add people").fill("Shared-with")
    page.get_by_role("option", name="Shared-with").click()
    page.get_by_role("heading", name="Share").click()
    button(page, "Save").click()
    expect(page.get_by_role("link", name="Shared Plans")).to_be_visible()
    assert [c["title"] for c in colleague.get("/api/conversations").json()["items"]] == ["Plans"]

    choose("Plans", "Delete")
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_text("Ask a question, and it will be kept here.")).to_be_visible()
    assert colleague.get("/api/conversations").json()["items"] == []


def test_a_phone_in_chinese_gets_a_chinese_app_that_fits(visit, member):
    page = visit(member.api_key, locale="zh-CN", viewport={"width": 390, "height": 844})
    button(page, "菜单").click()
    page.get_by_role("link", name="知识库", exact=True).click()

    expect(page.get_by_text("还没有知识库")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_first_load_is_under_300_kb_of_gzipped_script(page, member):
    expect(page.get_by_role("button", name="Try the example collection")).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    scripts = [member.get(url).content for url in loaded if url.endswith(".js")]

    assert 0 < sum(len(gzip.compress(script, 6)) for script in scripts) < 300_000
