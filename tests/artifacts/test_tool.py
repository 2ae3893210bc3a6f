import io

import docx
import pytest
from lxml import html

from tests.support.provider import Call, Say, rounds


class Chat:
    def __init__(self, harness, provider, conversation):
        self.harness, self.provider, self.admin = harness, provider, harness.admin
        self.conversation, self.here = conversation, f"/api/conversations/{conversation}"

    async def create(self, *requests):
        """Returns the artifacts of the turn, and what the model was told of each call."""
        calls = [Call("create_artifact", request) for request in requests]
        self.provider.script(rounds(Say(calls=calls), "Done."), role="chat")
        task = await self.harness.ask("Write it up", self.conversation)
        return task["artifacts"], self.provider.chats()[-1].results

    async def preview(self, path, **query):
        return await self.admin.get(f"{self.here}/artifact-preview", params={"path": path, **query})


@pytest.fixture
async def chat(harness, provider):
    return Chat(harness, provider, await harness.admin.conversation())


async def test_each_version_can_be_previewed_and_downloaded_after_a_move_too(chat, png):
    await chat.admin.put(f"{chat.here}/files/my plot.png", content=png)
    path = "报告/March 🙂.docx"
    await chat.create({"path": path, "markdown": "# Draft\nFirst try"})
    [shown], _ = await chat.create({"path": path, "markdown": "# Final\n![Waits](my%20plot.png)"})
    assert (shown["path"], shown["version"], shown["title"]) == (path, 2, "Final")

    await chat.admin.ok("POST", f"{chat.here}/file-moves", source=path, target="final.docx")

    [listed] = (await chat.admin.ok("GET", f"{chat.here}/artifacts"))["items"]
    assert listed == await chat.admin.ok("GET", f"{chat.here}/artifacts/{shown['file_id']}")
    first, last = [(await chat.preview(listed["path"], version=n)).json() for n in (1, 2)]
    assert first["kind"] == "likeness" and "First try" in first["html"]
    assert "data:image/png" in last["html"]
    download = await chat.admin.get(f"{chat.here}/files/final.docx", params={"version": 1})
    assert docx.Document(io.BytesIO(download.content)).paragraphs[1].text == "First try"


async def test_each_failure_tells_the_model_what_to_mend_and_saves_nothing(chat):
    await chat.admin.put(f"{chat.here}/files/fake.png", content=b"text")
    uneven = {"categories": ["a"], "series": [{"name": "n", "values": [1, 2]}]}
    wide = "|" + "a|" * 13 + "\n|" + "-|" * 13
    faults = {
        "must end in .docx": {"path": "a.pdf", "markdown": "x"},
        "inside the folder": {"path": "../a.docx", "markdown": "x"},
        "would be empty": {"path": "a.docx"},
        "no file gone.png": {"path": "a.docx", "markdown": "![](gone.png)"},
        "isn't a PNG": {"path": "a.docx", "markdown": "![](fake.png)"},
        "not an address": {"path": "a.docx", "markdown": "![](https://images.test/a.png)"},
        "chart block is wrong": {"path": "a.docx", "markdown": "```chart\n{\n```"},
        "1 categories, and 2 values": {"path": "a.docx", "sections": [{"chart": uneven}]},
        "more cells than": {"path": "a.docx", "markdown": "|a|b|\n|-|-|\n|1|`x|y`|"},
        "12 columns": {"path": "a.pptx", "markdown": wide},
        "overwrite the template": {"path": "a.docx", "markdown": "x", "template": "a.docx"},
    }

    shown, told = await chat.create(*faults.values())

    assert [words for words, result in zip(faults, told, strict=True) if words not in result] == []
    assert shown == (await chat.admin.ok("GET", f"{chat.here}/artifacts"))["items"] == []


async def test_the_model_hears_of_marks_that_no_source_supports(harness, provider):
    collection = (await harness.admin.ok("POST", "/api/collections", name="Empty"))["id"]
    chat = Chat(harness, provider, await harness.admin.conversation(collections=[collection]))

    _, [told] = await chat.create({"path": "a.html", "markdown": "The seal lasts a year [3]."})

    assert "Some [3] marks were removed" in told
    assert "lasts a year.</p>" in (await chat.preview("a.html")).json()["html"]


async def test_files_made_elsewhere_are_previewed_with_nothing_that_leads_out(chat, made):
    page = """<meta http-equiv=refresh content="0;url=//a.test"><link rel=preconnect href=//a.test>
    <svg><style><p><link rel=preconnect href=//a.test></style></svg><script>go()</script>
    <iframe src=//a.test></iframe><a href=//a.test>连接</a><a href=#top>Up</a>"""
    await chat.admin.put(f"{chat.here}/files/page.html", content=page.encode())
    await chat.admin.put(f"{chat.here}/files/own.docx", content=(await made("docx", "Hi")).read())
    await chat.admin.put(f"{chat.here}/files/bad.docx", content=b"PK\x03\x04\x00")

    shown = (await chat.preview("page.html")).json()["html"]
    assert "连接" in shown and "<link" not in shown
    tree = html.fromstring(shown)
    assert tree.xpath("//script | //iframe | //@href") == ["about:srcdoc#top"]
    assert tree.xpath("//meta/@http-equiv") == ["Content-Security-Policy"]
    own = (await chat.preview("own.docx")).json()
    assert own["kind"] == "text" and "<p>Hi</p>" in own["html"]
    assert (await chat.preview("bad.docx")).status_code == 422


async def test_a_stranger_finds_nothing_and_a_purge_leaves_no_preview(harness, chat):
    [shown], _ = await chat.create({"path": "a.xlsx", "markdown": "Secret"})
    stranger, file_id = await harness.member(), shown["file_id"]
    for route in ("artifacts", f"artifacts/{file_id}", "artifact-preview?path=a.xlsx"):
        assert (await stranger.get(f"{chat.here}/{route}")).status_code == 404

    async def stored():
        return [
            key async for key in harness.core.blobs.keys(f"files/conversation-{chat.conversation}")
        ]

    assert len(await stored()) == 2
    await chat.admin.ok("DELETE", f"{chat.here}/files/a.xlsx")
    await chat.admin.ok("DELETE", f"{chat.here}/trash/{file_id}")
    assert await stored() == []
