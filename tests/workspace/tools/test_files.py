import docx

from stepwell.models.gateway import Models
from stepwell.models.messages import ModelProfile
from tests.knowledge.reading.files import drawn, saved
from tests.support.desk import Desk

CSV = "城市,销量\r\n北京,12\r\n上海,30\r\n广州,7\r\n"


async def test_the_agent_is_told_of_the_files_and_works_on_them(desk):
    await desk.put("in/log.txt", b"alpha\r\nbeta\r\n")
    results = await desk.agent(
        ("edit_file", {"path": "in/log.txt", "old": "alpha\nbeta", "new": "alpha\ngamma"}),
        ("write_file", {"path": "out/a.md", "content": "# 标题"}),
        ("move_file", {"source": "out/a.md", "target": "b.md"}),
        ("delete_file", {"path": "out"}),
        ("list_files", {"path": "."}),
        ("read_file", {"path": "b.md"}),
        ("read_file", {"path": "../b.md"}),
    )
    assert "in/log.txt (13 B)" in str(desk.provider.requests[0].messages)
    assert await desk.get("in/log.txt") == b"alpha\r\ngamma\r\n"
    assert results[4] == "b.md (8 B)\nin/\nin/log.txt (14 B)"
    assert results[5].endswith("\n# 标题")
    assert "inside the folder" in results[6]


async def test_text_is_read_as_it_was_saved(desk):
    encodings = ["utf-8-sig", "utf-16", "utf-16-le", "gb18030"]
    for encoding in encodings:
        await desk.put(encoding, CSV.encode(encoding))
    results = await desk.agent(*(("read_file", {"path": encoding}) for encoding in encodings))
    assert [result.splitlines()[1:] for result in results] == [CSV.splitlines()] * 4


async def test_a_pdf_and_a_word_file_are_read_with_no_sandbox(desk):
    letter = docx.Document()
    letter.add_heading("Notice")
    await desk.put("a.docx", saved(letter))
    await desk.put("b.pdf", drawn(lambda page: page.drawString(72, 700, "The oven ran cold.")))
    word, pdf = await desk.agent(*(("read_file", {"path": path}) for path in ("a.docx", "b.pdf")))
    assert word.endswith("\n# Notice")
    assert pdf.endswith("\nThe oven ran cold.")


async def test_a_long_file_is_read_in_pages_and_a_binary_one_not_at_all(desk):
    await desk.put("long.log", "".join(f"line {n}\n" for n in range(1, 5001)).encode())
    await desk.put("image.png", b"\x89PNG\0\0")
    first, last, binary = await desk.agent(
        ("read_file", {"path": "long.log"}),
        ("read_file", {"path": "long.log", "line": 5000}),
        ("read_file", {"path": "image.png"}),
    )
    *_, shown, hint = first.splitlines()
    assert hint.endswith(f"line={int(shown.split()[1]) + 1}.]")
    assert last.splitlines()[1:] == ["line 5000"]
    assert "isn't text" in binary


async def test_the_agent_must_read_a_persons_edit_before_it_writes_over_it(desk):
    await desk.agent(("write_file", {"path": "plan.md", "content": "draft"}))
    await desk.put("plan.md", b"draft, with my edit")
    refused, _, saved = await desk.agent(
        ("write_file", {"path": "plan.md", "content": "blind"}),
        ("read_file", {"path": "plan.md"}),
        ("write_file", {"path": "plan.md", "content": "final, with my edit"}),
    )
    assert "nothing was written" in refused
    assert "version 3" in saved
    assert await desk.get("plan.md") == b"final, with my edit"


async def test_a_write_that_finds_its_own_bytes_as_after_a_crash_is_no_conflict(desk):
    for text in (b"draft", b"final"):
        await desk.put("plan.md", text)
    [result] = await desk.agent(("write_file", {"path": "plan.md", "content": "final"}))
    assert result == "plan.md (version 2, 5 B) is saved."


async def test_a_projects_folder_is_shared_by_its_conversations_alone(desk, harness, provider):
    project = (await desk.person.ok("POST", "/api/projects", name="Line 2"))["id"]
    first, second = [await Desk.open(harness, provider, project_id=project) for _ in range(2)]
    await first.agent(("write_file", {"path": "@project/terms.md", "content": "ours"}))
    read = ("read_file", {"path": "@project/terms.md"})
    assert (await second.agent(read))[0].endswith("\nours")
    assert "no project folder" in (await desk.agent(read))[0]


async def test_a_task_without_effects_may_still_use_its_own_folder(desk, harness):
    async def without_effects(_, spec):
        return spec.model_copy(update={"effects": False})

    harness.registry.spec_steps.append(without_effects)
    await desk.agent(("write_file", {"path": "answer.txt", "content": "42"}))
    assert await desk.get("answer.txt") == b"42"


async def test_a_small_model_gets_a_few_of_the_tools_once_there_are_files(desk, monkeypatch):
    async def profile(self, role):
        return ModelProfile(name="small", window=8000, max_output=500, small=True)

    monkeypatch.setattr(Models, "profile", profile)
    await desk.agent()
    await desk.put("a.txt", b"1")
    await desk.agent()
    without, with_files = (set(request.tools) for request in desk.provider.chats())
    assert with_files - without == {"read_file", "write_file", "exec"}
