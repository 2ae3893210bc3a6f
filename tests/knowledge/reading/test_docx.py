import io

import docx
import pytest

from stepwell.knowledge.reading.formats.docx.numerals import spelled
from tests.knowledge.reading.files import ScriptedOcr, markdown_of, picture, saved, zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
LEVELS = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (style, text) in enumerate(LEVELS)
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)


async def word(body, **parts):
    relations = "".join(f'<R Id="{n}" Type="x/{n}" Target="{n}.xml"/>' for n in parts)
    members = {f"word/{name}.xml": f"<w:root {W}>{xml}</w:root>" for name, xml in parts.items()}
    members["word/document.xml"] = f"<w:document {W}><w:body>{body}</w:body></w:document>"
    members["word/_rels/document.xml.rels"] = f"<Rs>{relations}</Rs>"
    return (await markdown_of(zipped(members), "a.docx")).split("\n\n")


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def clause(content, level=0, number=1, extra=""):
    listed = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    return f"<w:p><w:pPr>{listed}{extra}</w:pPr>{content}</w:p>"


async def test_automatic_clause_numbers_are_written_out():
    body = "".join(clause(run("x"), level) for level in (0, 1, 2, 2, 1, 2, 0, 1))
    body += clause(run("x"), number=2) + clause(run("x"), number=2)
    labels = [line.removesuffix(" x") for line in await word(body, numbering=NUMBERING)]
    assert labels == ["1.", "1.1", "(a)", "(b)", "1.2", "(a)", "2.", "2.1", "1.", "2."]


async def test_a_number_that_comes_from_a_style_reaches_its_heading():
    styles = (
        '<w:style w:styleId="a"><w:name w:val="heading 2"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    )
    body = f'<w:p><w:pPr><w:pStyle w:val="b"/></w:pPr>{run("Term")}</w:p>' * 2
    assert await word(body, styles=styles, numbering=NUMBERING) == ["## 1. Term", "## 2. Term"]


@pytest.mark.parametrize(
    ("number", "style", "text"),
    [
        (14, "lowerRoman", "xiv"),
        (28, "upperLetter", "BB"),
        (12, "chineseCounting", "十二"),
        (105, "chineseCountingThousand", "一百零五"),
        (3, "decimalZero", "03"),
    ],
)
def test_numbers_are_spelled_as_word_does(number, style, text):
    assert spelled(number, style) == text


async def test_tracked_changes_read_as_accepted_and_a_deleted_clause_frees_its_number():
    deleted = "<w:del><w:r><w:delText>thirty</w:delText></w:r></w:del>"
    body = (
        clause(f"{run('Pay in ')}{deleted}<w:ins>{run('sixty')}</w:ins>{run(' days.')}")
        + clause(deleted, extra="<w:rPr><w:del/></w:rPr>")
        + clause(f"<w:moveFrom>{run('Old.')}</w:moveFrom><w:moveTo>{run('Moved.')}</w:moveTo>")
        + clause(run("One "), extra="<w:rPr><w:del/></w:rPr>")
        + clause(run("clause."))
    )
    expected = ["1. Pay in sixty days.", "2. Moved.", "3. One clause."]
    assert await word(body, numbering=NUMBERING) == expected


async def test_a_deleted_row_is_gone_from_its_table():
    def row(text, mark=""):
        return f"<w:tr><w:trPr>{mark}</w:trPr>{f'<w:tc><w:p>{run(text)}</w:p></w:tc>' * 2}</w:tr>"

    body = f"<w:tbl>{row('h')}{row('old', '<w:del/>')}{row('new', '<w:ins/>')}</w:tbl>"
    assert await word(body) == ["| h | h |\n| --- | --- |\n| new | new |"]


async def test_a_footnote_follows_the_paragraph_that_cites_it():
    body = (
        f'<w:p>{run("Rent")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p><w:p>{run("B")}</w:p>'
    )
    note = f'<w:footnote w:id="7"><w:p>{run("Before tax.")}</w:p></w:footnote>'
    assert await word(body, footnotes=note) == ["Rent[^1]", "[^1]: Before tax.", "B"]


async def test_a_text_box_is_read_once_and_a_content_control_is_read_through():
    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    body = f"<w:p><w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r></w:p>"
    body += f"<w:sdt><w:sdtContent><w:p>{run('Filled in')}</w:p></w:sdtContent></w:sdt>"
    assert await word(body) == ["Boxed", "Filled in"]


async def test_headings_lists_merged_cells_and_headers_come_through():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Ref 42-B"
    document.add_heading("Plan", 1)
    document.add_paragraph("Pack", "List Bullet")
    document.add_paragraph("Go", "List Number")
    document.add_paragraph("# not a heading")
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Team", "Name", "Red", "Al|ex", "", "Bo"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert (await markdown_of(saved(document), "a.docx")).split("\n\n") == [
        "# Plan",
        "- Pack",
        "1. Go",
        "\\# not a heading",
        "| Team | Name |\n| --- | --- |\n| Red | Al\\|ex |\n| Red | Bo |",
        "Ref 42-B",
    ]


async def test_scans_pasted_into_a_document_go_to_ocr():
    document = docx.Document()
    document.add_picture(io.BytesIO(picture()))
    assert await markdown_of(saved(document), "a.docx", ScriptedOcr("A letter")) == "A letter"
