import docx
import openpyxl

from stepwell.tasks.sources import Source

SOURCES = {
    4: Source(path="pumps.pdf", page=3, text="The seal must be replaced every 400 hours."),
    9: Source(path="valves.md", text="The relief valve opens at 12 bar."),
}


async def test_marks_are_checked_and_their_sources_numbered_from_one(made):
    text = (
        "The relief valve opens at 12 bar [4].\n\n"
        "The seal must be replaced every 400 hours [4].\n\n"
        "The warranty lasts nine years [9].\n\n"
        "The relief valve opens at 12 bar. Read `argv[4]`."
    )
    file = docx.Document(await made("docx", text, sources=SOURCES))

    assert [paragraph.text for paragraph in file.paragraphs][1:] == [
        "The relief valve opens at 12 bar[1].",
        "The seal must be replaced every 400 hours[2].",
        "The warranty lasts nine years.",
        "The relief valve opens at 12 bar. Read argv[4].",
        "Sources",
        "[1] valves.md: “The relief valve opens at 12 bar.”",
        "[2] pumps.pdf, page 3: “The seal must be replaced every 400 hours.”",
    ]


async def test_a_mark_in_a_table_is_checked_too_and_leaves_its_number_a_number(made):
    rows = [["Relief valve opens", "12 [9]"], ["Warranty", "77 [4]"]]
    sections = [{"heading": "Limits", "table": {"columns": ["What", "Bar"], "rows": rows}}]

    sheet = openpyxl.load_workbook(await made("xlsx", sections=sections, sources=SOURCES))["Limits"]

    assert list(sheet.values)[1:] == [("Relief valve opens", 12, "[1]"), ("Warranty", 77, None)]
