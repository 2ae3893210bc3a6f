import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepwell.errors import Unavailable
from stepwell.knowledge.citations.checker import check
from stepwell.knowledge.citations.meaning import Meaning
from stepwell.tasks.sources import Source
from tests.support.provider import vector

TEXTS = {
    "leave.md": "Staff get 25 days of paid leave a year. Unused leave expires on March 31, 2025. "
    "Contractors are not entitled to sick pay.",
    "pump.md": "The Kestrel pump moves 1,000 litres an hour. Its warranty lasts two years. "
    "A spare filter costs $40.",
    "报销.md": "出差住宿每晚最多报销五百元。发票须在30天内提交给财务部。",
}
PREFACE = "# Handbook\n\n"
SOURCES = {
    n: Source(path=path, text=text, page=n, start=len(PREFACE), end=len(PREFACE + text))
    for n, (path, text) in enumerate(TEXTS.items(), 1)
}
PUMP = "The Kestrel pump moves 1,000 litres an hour"
LEAVE = "Staff get 25 days of paid leave a year"


async def checked(text, **options):
    return (await check(text, SOURCES, **options)).text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (f"{PUMP} [2].", f"{PUMP} [2]."),
        (f"{PUMP} [1].", f"{PUMP} [2]."),
        (f"{PUMP} [17].", f"{PUMP} [2]."),
        (f"{PUMP}.", f"{PUMP} [2]."),
        ("The moon is made of cheese [1].", "The moon is made of cheese."),
        (f"{PUMP} [1][2].", f"{PUMP} [2]."),
        (f"{PUMP} [1, 2].", f"{PUMP} [2]."),
        (f"{PUMP} [1-3].", f"{PUMP} [2]."),
        (f"{PUMP} [1], [2].", f"{PUMP} [2]."),
        (f"{PUMP}【1】.", f"{PUMP} [2]."),
        (f"{PUMP}【1†source】.", f"{PUMP} [2]."),
        (f"{PUMP} [Source 1].", f"{PUMP} [2]."),
        (f"{PUMP} [^1].", f"{PUMP} [2]."),
        (f"{PUMP}[1].", f"{PUMP}[2]."),
        (f"{PUMP}. [1] {LEAVE}.[2]", f"{PUMP}. [2] {LEAVE}.[1]"),
        (f"According to [1], {PUMP}.", f"According to [2], {PUMP}."),
        (f"{PUMP} [1], and {LEAVE} [2].", f"{PUMP} [2], and {LEAVE} [1]."),
        (f"{PUMP}, and {LEAVE} [1][2][3].", f"{PUMP}, and {LEAVE} [1][2]."),
        (f"1. {PUMP} [1]\n2. **{LEAVE}**\r\n", f"1. {PUMP} [2]\n2. **{LEAVE}** [1]\r\n"),
        (
            "| Item | Price |\n|---|---|\n| Spare filter | $40 [1] |\n| Hose | $9 [2] |",
            "| Item | Price |\n|---|---|\n| Spare filter | $40 [2] |\n| Hose | $9 |",
        ),
        ("住宿每晚最多可以报销500元【1】。", "住宿每晚最多可以报销500元[3]。"),
        (
            "发票须在３０天内提交。月亮是奶酪做的。［３］",
            "发票须在３０天内提交[3]。月亮是奶酪做的。",
        ),
    ],
)
async def test_a_mark_is_kept_moved_removed_or_added(written, expected):
    assert await checked(written) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Read `row[1]` or `x = [2]` first.",
        "Then a[1] and sys.argv[2] and grid[1][2] and f(x)[1] are set.",
        f"```\n{PUMP} [1]\n```",
        f"Try this:\n\n    {PUMP} [1]",
        "See [1](https://example.org/a[2]) and [the guide][1] and https://example.org/q[1]x.",
        "The list is [1, 2, 3], its index [0], as in Smith [1999].",
        f"# {PUMP}",
        f"Is it true that {PUMP}?",
    ],
)
async def test_code_links_headings_and_questions_are_left_alone(text):
    assert await check(text, SOURCES) == await check(text, {})
    assert await checked(text) == text


@pytest.mark.parametrize(
    ("claim", "n"),
    [
        ("The Kestrel pump moves 1000 litres an hour", 2),
        ("The Kestrel pump moves a thousand litres an hour", 2),
        ("The warranty lasts 2 years", 2),
        ("Staff get twenty-five days of paid leave", 1),
        ("Unused leave expires on 2025-03-31", 1),
        ("Contractors get no sick pay", 1),
        ("Two rules govern paid and unused leave", 1),
        ("Leftover leave lapses in March", 1),
        ("Each year, employees are given 25 paid days of leave", 1),
        ("员工每年有25天带薪假期", 1),
        ("未休的假期在2025年3月31日作废", 1),
        ("合同工没有病假工资", 1),
        ("Hotels are refunded up to 500 yuan a night", 3),
    ],
)
async def test_the_same_fact_in_other_words_or_another_language_keeps_its_mark(claim, n):
    assert await checked(f"{claim} [{n}].") == f"{claim} [{n}]."


@pytest.mark.parametrize(
    ("claim", "n"),
    [
        ("The Kestrel pump moves 10,000 litres an hour", 2),
        ("The Kestrel pump moves 40 litres an hour", 2),
        ("Its warranty lasts three years", 2),
        ("Its warranty lasts one year", 2),
        ("Its warranty lasts two months", 2),
        ("Unused leave expires on May 31, 2025", 1),
        ("Staff get 31 days of paid leave a year", 1),
        ("Unused leave expires on March 3, 2025", 1),
        ("Contractors are entitled to sick pay", 1),
        ("Unused leave never expires", 1),
        ("出差住宿每晚最多报销六百元", 3),
        ("发票须在６０天内提交给财务部", 3),
        ("员工每年有28天带薪假期", 1),
        ("员工每年有40天带薪假期", 1),
        ("A spare filter costs $40 million", 2),
        ("出差住宿每晚最多报销500万元", 3),
    ],
)
async def test_a_changed_number_or_a_reversed_sense_is_unsupported(claim, n):
    answer = await check(f"{claim} [{n}].", SOURCES)
    assert (answer.text, answer.citations) == (f"{claim}.", ())


@pytest.mark.parametrize(
    ("claim", "supported"),
    [
        ("Revenue grew to $4.2 million in 2023", True),
        ("Total revenue was $3.9 million in 2022", True),
        ("Revenue grew to $3.9 million in 2023", False),
        ("Revenue grew to $4.2 million in 2022", False),
        ("Revenue grew to $3.9 million in 2023, from $4.2 million in 2022", False),
        ("每人限领1台电脑", True),
        ("每人限领两台电脑", False),
    ],
)
async def test_a_copied_sentence_must_have_each_number_in_its_place(claim, supported):
    text = "Revenue grew to $4.2 million in 2023, from $3.9 million in 2022. 每人限领一台电脑。"
    answer = await check(f"{claim} [1].", {1: Source(path="", text=text)})
    assert bool(answer.citations) is supported


@pytest.mark.parametrize(
    "text", ["| Item | 2023 |\n|---|---|\n| Revenue | 512 |", "In millions. Revenue: 512."]
)
async def test_a_table_or_a_note_may_leave_a_number_s_scale_unsaid(text):
    assert (await check("Revenue was $512 million [1].", {1: Source(path="", text=text)})).citations


@pytest.mark.parametrize(
    "line", ["Kestrel 水泵在 1000 米深处会爆炸。", "财务部放假。", "晚上出差。"]
)
async def test_shared_names_or_scattered_characters_earn_no_mark(line):
    assert await checked(line) == line


async def test_an_embedder_that_only_counts_words_vouches_for_nothing():
    async def embed(texts):
        return list(map(vector, texts))

    sources = {1: Source(path="", text="The warranty of the pump is short.")}
    answer = await check("The moon is made of cheese [1].", sources, meaning=Meaning(embed))
    assert answer.text == "The moon is made of cheese."


async def test_a_wrong_mark_in_a_translation_moves_by_its_names_and_numbers():
    assert (
        await checked("Kestrel 水泵每小时可以输送一千升水[1]。")
        == "Kestrel 水泵每小时可以输送一千升水[2]。"
    )


async def test_a_bare_answer_is_read_with_its_question():
    assert await checked("$40", question="What does a spare filter cost?") == "$40 [2]"
    assert await checked("$45 [2]", question="What does a spare filter cost?") == "$45"


async def test_the_quote_is_the_supporting_sentence_with_its_place_and_page():
    (citation,) = (await check("The warranty lasts 2 years [2].", SOURCES)).citations
    assert (citation.n, citation.path, citation.page) == (2, "pump.md", 2)
    assert citation.quote == "Its warranty lasts two years."
    assert (PREFACE + TEXTS["pump.md"])[citation.start : citation.end] == citation.quote


async def test_a_table_header_supports_a_claim_but_is_not_quoted_with_distant_rows():
    rows = "| Heron | 12 |\n| Osprey | 19 |"
    text = f"| Model | Weight in kilograms |\n| --- | --- |\n{rows}"
    source = Source(path="t.csv", text=text, start=900, end=900 + len(rows))
    (citation,) = (await check("The Osprey's weight is 19 kilograms.", {1: source})).citations
    assert (citation.quote, citation.start) == ("| Osprey | 19 |", 915)
    assert not (await check("The Osprey's weight is 12 kilograms [1].", {1: source})).citations


@pytest.mark.parametrize(("fare", "supported"), [(36, True), (22, False), (24, False)])
async def test_a_number_must_come_from_the_row_and_column_that_the_claim_names(fare, supported):
    table = "| To | Single | Return |\n|---|---|---|\n| Tarn | 15 | 24 |\n| Summit | 22 | 36 |"
    answer = await check(f"A return to Summit is {fare} [1].", {1: Source(path="", text=table)})
    assert [each.quote for each in answer.citations] == ["| Summit | 22 | 36 |"] * supported


async def test_a_row_may_be_repeated_with_fewer_columns():
    table = "| To | Single | Return |\n|---|---|---|\n| Upper Tarn | 15 | 24 |"
    answer = "| To | Return |\n|---|---|\n| Upper Tarn | 24 [1] |"
    assert (await check(answer, {1: Source(path="", text=table)})).text == answer


async def test_each_name_in_a_list_of_alike_documents_keeps_its_own_mark():
    sources = {n: Source(path=f"lease-{n}.md", text="It renews each year.") for n in range(1, 41)}
    listed = "These renew: " + ", ".join(f"lease-{n}.md [{n}]" for n in sources) + "."
    assert (await check(listed, sources)).text == listed
    assert (await check("- lease-7.md renews [8]", sources)).text == "- lease-7.md renews [7]"


def embedder(same, *, floor=0.0):
    """It knows the probes, in both languages, and that the two texts in `same` say one thing."""
    topics = [
        "staff must|employees have|员工休假",
        "pump stops|overheat|水温",
        "bridge|桥",
        "drug|medicine|药",
    ]
    topics += ["|".join(map(re.escape, same)).lower()]

    async def embed(texts):
        rows = [[float(bool(re.search(topic, text.lower()))) for topic in topics] for text in texts]
        own = [[float(n == m and not any(row)) for m in range(200)] for n, row in enumerate(rows)]
        return [[floor, *row, *rest] for row, rest in zip(rows, own, strict=True)]

    return embed


@pytest.mark.parametrize("floor", [0.0, 2.0])
async def test_meaning_moves_a_translation_s_mark_on_any_embedder_s_scale(floor):
    embed = embedder(["合同工没有病假工资", "Contractors are not entitled"], floor=floor)
    assert (
        await checked("合同工没有病假工资[2]。", meaning=Meaning(embed))
        == "合同工没有病假工资[1]。"
    )
    assert await checked("月亮是奶酪做的[2]。", meaning=Meaning(embed)) == "月亮是奶酪做的。"


@pytest.mark.parametrize(("litres", "supported"), [(1000, True), (40, False)])
async def test_a_translation_may_not_take_its_number_from_another_sentence(litres, supported):
    meaning = Meaning(embedder(["水泵每小时", "Kestrel pump moves"]))
    answer = await check(f"水泵每小时输送{litres}升水[2]。", SOURCES, meaning=meaning)
    assert bool(answer.citations) is supported


async def test_a_failing_embedder_is_asked_once_and_only_when_wording_leaves_doubt():
    asked = []

    async def embed(texts):
        asked.append(texts)
        raise Unavailable("The embedder is down.")

    assert await checked(f"{PUMP} [1].", meaning=Meaning(embed)) == f"{PUMP} [2]."
    assert not asked
    text = await checked(f"{PUMP} [1]. Cats purr loudly [1].", meaning=Meaning(embed))
    assert (text, len(asked)) == (f"{PUMP} [2]. Cats purr loudly.", 1)


PROSE = [
    PUMP,
    LEAVE,
    "A spare filter costs $41",
    "Cats purr",
    "发票须在30天内提交",
    "Yes",
    "`v = 1`",
]
MARKS = ["", " [1]", " [2]", " [1, 3]", "【2】", " [9]", " [3][2]"]
JOINTS = [". ", "。", ", and ", "; ", "\n", "\n\n", ".\n- ", "? ", " | "]
PIECES = st.tuples(*map(st.sampled_from, (PROSE, MARKS, JOINTS)), st.booleans()).map(
    lambda p: p[0] + (p[1] + p[2] if p[3] or "\n" in p[2] else p[2] + p[1] + " ")
)


def unmarked(text):
    return re.sub(r"\[[\d, ]+\]|【\d】| ", "", text)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(PIECES, max_size=6).map("".join))
async def test_only_marks_change_and_checking_again_changes_nothing(text):
    answer = await check(text, SOURCES)
    assert unmarked(answer.text) == unmarked(text)
    assert await check(answer.text, SOURCES) == answer
    assert {c.n for c in answer.citations} == set(map(int, re.findall(r"\[(\d+)\]", answer.text)))


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(
    st.text("ab 1.,。|\n\r-#[]()`一十万点½٣é", max_size=80) | st.text(max_size=80),
    st.integers(0, 9),
)
async def test_any_text_gives_quotes_that_stand_in_the_document(text, offset):
    document = "x" * offset + text
    source = Source(path="a.md", text=text, start=offset, end=len(document))
    for citation in (await check(f"{text} [1]", {1: source})).citations:
        assert document[citation.start : citation.end] == citation.quote
