import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepwell.errors import Invalid
from stepwell.experts.skills.calling import called_names
from stepwell.experts.skills.format import SkillFolder, read_upload
from stepwell.experts.skills.index import index
from stepwell.models.tokens import estimate_tokens
from tests.support.skills import skill_md, zip_of

quick = settings(max_examples=60, derandomize=True, deadline=None)
AWKWARD = st.sampled_from(["a", "退", ": ", "#", "\n", "\n---\n", '"', "'", "- ", "{", "no", "é"])
TEXT = st.lists(AWKWARD, min_size=1).map("".join).filter(str.strip)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (skill_md(name="Refunds"), "name: Use only lowercase"),
        (skill_md(name="two--hyphens"), "name: Use only lowercase"),
        (skill_md(name="a" * 65), "name: .*64"),
        (skill_md(description=""), "description: Field required"),
        (skill_md(description="x" * 1025), "description: .*1024"),
        (skill_md(description="[a, list]"), "description: .*string"),
        (skill_md(description="Use when: asked"), r"line 3 \(description.*in quotes"),
        (skill_md(description="[" * 5000), "YAML"),
        (skill_md(instructions=""), "instructions"),
        (skill_md(instructions="x" * 80_001), "80,000"),
        ("# Refunds", "front matter is missing"),
    ],
    ids=lambda value: value[:24],
)
def test_an_invalid_skill_is_refused_with_its_file_and_field(text, fault):
    with pytest.raises(Invalid, match=rf"bad/SKILL\.md.*{fault}"):
        read_upload(zip_of({"good/SKILL.md": skill_md("good"), "bad/SKILL.md": text}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_skill_saved_on_windows_reads_the_same(encoding):
    text = skill_md(
        "2024", "处理客户的退款申请，并且起草回复。", "三十天之内可以退款。\n需要提供收据。"
    )
    [saved] = read_upload(text.replace("\n", "\r\n").encode(encoding))
    assert saved == SkillFolder.parse(text, {})
    assert saved.name == "2024"


def test_skills_are_found_at_any_depth_with_their_own_files():
    files = {
        "repo-main/README.md": "Hello",
        "repo-main/skills/a/SKILL.md": skill_md("a"),
        "repo-main/skills/a/assets/SKILL.md": "A template, not a skill",
        "repo-main/skills/ab/skill.md": skill_md("ab"),
    }
    found = {skill.name: list(skill.resources) for skill in read_upload(zip_of(files))}
    assert found == {"a": ["assets/SKILL.md"], "ab": []}


def test_two_skills_of_one_name_are_refused():
    with pytest.raises(Invalid, match="both called refunds"):
        read_upload(zip_of({"a/SKILL.md": skill_md(), "b/SKILL.md": skill_md()}))


@quick
@given(TEXT, TEXT)
def test_what_is_written_in_the_app_reads_back_unchanged(description, instructions):
    skill = SkillFolder.compose("a", description, instructions)
    assert (skill.description, skill.instructions) == (description.strip(), instructions.strip())


def test_rewording_keeps_the_other_fields_and_files():
    text = skill_md(description="Old\nlicense: MIT\nallowed-tools: Bash")
    reworded = SkillFolder.parse(text, {"run.py": b"1"}).reworded("b", "New", "Do it.")
    assert b"license: MIT\nallowed-tools: Bash" in reworded.files["SKILL.md"]
    assert reworded.resources == {"run.py": b"1"}


@quick
@given(st.integers(1, 150), st.sampled_from(["word ", "词"]), st.integers(0, 5000))
def test_the_index_never_passes_its_budget(count, word, tokens):
    text = index(tuple((f"skill-{n}", word * 200) for n in range(count)), tokens)
    assert estimate_tokens(text) <= tokens
    listed = text.count("\n- skill-")
    assert not text or listed == count or f"({count - listed} more" in text


def test_long_descriptions_give_way_before_short_ones():
    text = index((("short", "Kept whole."), ("long", "word " * 200)), 150)
    assert "- short: Kept whole.\n- long: word word" in text


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("/five-whys", ["five-whys"]),
        (" /a /b\nthe rest /c", ["a", "b"]),
        ("/a总结一下", ["a"]),
        ("/a. Thanks", ["a"]),
        ("/etc/hosts is odd", []),
        ("/notes.md is odd", []),
        ("See /a", []),
    ],
)
def test_only_a_name_at_the_start_calls_a_skill(message, names):
    assert called_names(message) == names
