import io
import random
import zipfile
from datetime import datetime

import docx
import openpyxl
import pptx
import pytest
from lxml import html

from stepwell.artifacts.writers import html as html_writer
from stepwell.artifacts.writers.svg_chart import ticks
from stepwell.errors import Invalid

SUFFIXES = ("docx", "pptx", "xlsx", "html")
TRAPS = ["=1+1", '=HYPERLINK("x")', "+1+1", "-2+3", "@SUM(A1)", "#N/A", "007", "1e5", "3-4"]


def rows_of(sheet):
    return [list(row) for row in sheet.values]


def table(columns, *rows, **more):
    return [{"table": {"columns": columns, "rows": list(rows)}, **more}]


async def test_a_report_uses_words_own_styles_lists_tables_and_charts(made, report):
    file = docx.Document(await made("docx", report + "\n![The plot](plot.png)"))

    styles = {paragraph.text: paragraph.style.name for paragraph in file.paragraphs}
    assert styles["Why the nightly settlement batch failed"] == "Title"
    assert (styles["结论与建议"], styles["What the log shows"]) == ("Heading 1", "Heading 2")
    assert styles["The plot"] == "Caption"
    runs = {run.text: run for paragraph in file.paragraphs for run in paragraph.runs}
    assert runs["根本原因："].bold
    assert [cell.text for cell in file.tables[0].rows[3].cells][:3] == ["Settle", "1,797", "1,204"]
    body = file.element.body
    assert body.xpath(".//w:numPr/w:ilvl/@w:val") == list("0011000000")
    assert (len(body.xpath(".//c:chart")), len(body.xpath(".//pic:pic"))) == (3, 1)
    assert file.settings.element.xpath("//*[@w:name='compatibilityMode']/@w:val") == ["15"]


async def test_a_deck_has_a_slide_for_each_heading_with_charts_that_hold_the_data(made, report):
    sections = [{"heading": "Next", "text": "- Restore the pool", "notes": "Ask for Friday."}]
    slides = list(pptx.Presentation(await made("pptx", report, sections=sections)).slides)

    titles = [slide.shapes.title.text for slide in slides]
    assert titles[1:4] == ["Summary", "Failures by stage (1/2)", "Failures by stage (2/2)"]
    [chart] = [shape.chart for shape in slides[3].shapes if shape.has_chart]
    assert list(chart.plots[0].categories) == ["Import", "Validate", "Settle", "Notify"]
    assert chart.series[0].values == (12, 31, 1204, 4)
    assert slides[-1].notes_slide.notes_text_frame.text == "Ask for Friday."


async def test_what_overflows_a_slide_goes_on_to_the_next(made):
    rows = "\n".join(f"| Job {n} | {n} |" for n in range(40))
    long = f"## Jobs\n| Job | Tries |\n|-|-|\n{rows}\n\n## Notes\n" + "连接池已经耗尽。" * 200
    deck = pptx.Presentation(await made("pptx", long))

    shapes = [shape for slide in deck.slides for shape in slide.shapes]
    tables = [shape.table for shape in shapes if shape.has_table]
    assert len(tables) > 2 and {each.cell(0, 0).text for each in tables} == {"Job"}
    assert sum(len(each.rows) - 1 for each in tables) == 40
    assert deck.slides[-1].shapes.title.text.startswith("Notes (")
    assert all(shape.top + shape.height <= deck.slide_height for shape in shapes)


async def test_a_workbook_has_real_numbers_and_charts_that_read_its_cells(made, report):
    book = openpyxl.load_workbook(await made("xlsx", report))

    assert book.sheetnames == ["Overview", "Failures by stage", "Wait for a connection", "错误类型"]
    sheet = book["Failures by stage"]
    assert rows_of(sheet)[3] == ["Settle", 1797, 1204, 0.67, "Payments"]
    assert (sheet["B4"].number_format, sheet["D4"].number_format) == ("#,##0", "0.0%")
    assert sheet._charts[0].series[0].val.numRef.f == "'Failures by stage'!$C$2:$C$5"


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (["$1,200.50", "−3", "n/a"], [1200.5, -3, "n/a"]),
        (["2026-03-14", "2026-03-14 02:31"], [datetime(2026, 3, 14), datetime(2026, 3, 14, 2, 31)]),
        (["0.5", "1e-05", "NaN"], [0.5, 1e-5, "NaN"]),
        (["7", "007"], ["7", "007"]),
        (["4111111111111111"], ["4111111111111111"]),
        ([12345678901234567890], ["12345678901234567890"]),
        (["+4915112345678"], ["+4915112345678"]),
        (["01/02/2024"], ["01/02/2024"]),
        (["1.250", "12,5"], ["1.250", "12,5"]),
        ([0.1 + 0.2, 1e-9], [pytest.approx(0.3), 1e-9]),
    ],
)
async def test_only_what_is_surely_a_number_or_date_becomes_one(made, column, values):
    file = await made("xlsx", sections=table(["Value"], *([each] for each in column)))
    assert [row[0] for row in rows_of(openpyxl.load_workbook(file).active)[1:]] == values


async def test_no_text_becomes_a_formula_not_even_in_a_charts_own_workbook(made):
    sections = table(["=A", "=B"], *([trap, 1] for trap in TRAPS), text="=1+2", chart={})
    books = [await made("xlsx", sections=sections, title="=T")]
    for suffix in ("docx", "pptx"):
        package = zipfile.ZipFile(await made(suffix, sections=sections))
        books += [io.BytesIO(package.read(n)) for n in package.namelist() if n.endswith(".xlsx")]

    assert len(books) == 3
    for book in map(openpyxl.load_workbook, books):
        assert [row[0] for row in rows_of(book.worksheets[-1])[1:]] == TRAPS
        assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


async def test_a_formula_is_written_only_when_asked_for_and_only_if_it_stays_inside(made):
    def summed(formula):
        return table(["Part", "Cost"], ["Seal", 12], ["Total", {"formula": formula}])

    sheet = openpyxl.load_workbook(await made("xlsx", sections=summed("SUM(B2:B2)"))).active
    assert (sheet["B3"].value, sheet["B3"].data_type) == ("=SUM(B2:B2)", "f")
    for formula in ('WEBSERVICE("x")', "cmd|'x'!A1", "[other.xlsx]S!A1", "SUM(B2", "1+", "1)"):
        with pytest.raises(Invalid):
            await made("xlsx", sections=summed(formula))
    with pytest.raises(Invalid, match=r"Only a \.xlsx"):
        await made("docx", sections=summed("B2"))


async def test_a_table_is_copied_from_a_csv_as_people_save_it(made):
    csv = "导出报表\r\n\r\n阶段;失败;编号\r\n结算阶段;1204;007\r\n导入阶段;12;010\r\n".encode(
        "utf-16"
    )
    sections = [{"heading": "a/b: c?", "table": {"file": "f.csv", "columns": ["编号", "失败"]}}]
    book = openpyxl.load_workbook(await made("xlsx", sections=sections, files={"f.csv": csv}))
    assert rows_of(book["a b c"]) == [["编号", "失败"], ["007", 1204], ["010", 12]]


async def test_markup_in_the_text_stays_text_in_a_page(made):
    trap = '"><script>alert(1)</script><img src=x onerror=alert(1)>'
    sections = table([trap, trap + "2"], [trap, 1], heading=trap, chart={"title": trap})
    file = await made("html", f"{trap} [x](javascript:alert(1))", title=trap, sections=sections)

    page = html.fromstring(file.getvalue())
    assert not page.xpath("//script | //img | //a | //@onerror")
    assert page.findtext(".//h1") == page.findtext(".//td") == trap
    assert "default-src 'none'" in page.xpath("//meta[@http-equiv]/@content")[0]


@pytest.mark.parametrize("suffix", SUFFIXES)
async def test_any_markdown_survives_being_opened_again(made, suffix):
    """`make` raises if any text is missing from the file that it wrote."""
    pieces = [
        *(
            "\n\n## ",
            "\n\n#### ",
            "\n- ",
            "\n    - ",
            "\n1. ",
            "\n> ",
            "\n\n---\n",
            "\n```\n",
            "\n",
        ),
        *(
            "\n\n| a | b | c | d | e |\n|-|-|-|-|-|\n| ",
            " | ",
            "**",
            "*",
            "`",
            "~~",
            "<br>",
            "&amp;",
            "<b>",
            "\t",
        ),
        *(
            "\x1b[31m",
            "\x00",
            "连接池",
            "🙂",
            "=1",
            " 12% ",
            "[a](https://example.com/?a&b)",
            "word ",
        ),
    ]
    rng = random.Random(6)
    for _ in range(8):
        assert (await made(suffix, "Start " + "".join(rng.choices(pieces, k=60)))).getvalue()


async def test_a_file_that_lacks_some_of_its_text_is_not_handed_over(made, monkeypatch):
    write = html_writer.write
    monkeypatch.setattr(html_writer, "write", lambda *a: write(*a).replace(b"second", b""))
    with pytest.raises(Invalid, match="lacks the text 'second'"):
        await made("html", "first\n\nsecond")


def test_an_axis_has_a_few_ticks_around_any_values():
    rng = random.Random(6)
    for _ in range(500):
        low = rng.choice([0, rng.uniform(-1, 1) * 10 ** rng.randint(-6, 9)])
        high = low + rng.choice([0, abs(low or 1) * 10 ** rng.uniform(-4, 4)])
        marks = ticks(low, high)
        slack = (marks[1] - marks[0]) / 1e6
        assert marks[0] - slack <= low <= high <= marks[-1] + slack and len(marks) <= 9
