import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.shared import Pt
from openpyxl.styles import Font

from stepwell.errors import Invalid

TEXT = "## Costs\n\n1. First\n\n| Part | Cost |\n|-|-|\n| Seal | 12 |\n| Pump | 340 |"


def saved(file, as_template=None):
    """`as_template` is the kind of a file that is to be a .dotx or a .potx."""
    stream, copy = io.BytesIO(), io.BytesIO()
    file.save(stream)
    with zipfile.ZipFile(stream) as package, zipfile.ZipFile(copy, "w") as changed:
        for name in package.namelist():
            content = package.read(name)
            changed.writestr(
                name, content.replace(b".%b.main" % (as_template or b"?"), b".template.main")
            )
    return copy.getvalue()


async def test_a_report_goes_into_the_templates_place_for_it_and_takes_its_styles(made):
    theirs = docx.Document()
    theirs.styles["Heading 1"].font.size = Pt(31)
    theirs.styles["Heading 1"].element.styleId = "berschrift1"
    theirs.sections[0].header.paragraphs[0].text = "ACME {{title}}"
    cover = theirs.add_paragraph("On: {{ti")
    cover.add_run("tle}}!")
    theirs.add_paragraph("{{content}}")
    theirs.add_paragraph("Confidential")

    template = saved(theirs, b"document")
    file = docx.Document(await made("docx", TEXT, title="R & D", template=template))

    assert [p.text for p in file.paragraphs] == ["On: R & D!", "Costs", "First", "Confidential"]
    assert file.paragraphs[1].style.font.size == Pt(31)
    assert file.sections[0].header.paragraphs[0].text == "ACME R & D"


@pytest.mark.parametrize("suffix", ["docx", "pptx"])
async def test_an_old_file_as_the_template_leaves_none_of_its_content_behind(made, report, suffix):
    old = await made(suffix, report + "\n![](plot.png)", title="Old")

    package = zipfile.ZipFile(await made(suffix, TEXT, title="New", template=old.getvalue()))

    everything = b"".join(map(package.read, package.namelist()))
    assert b"Seal" in everything and b"Validate" not in everything and b"Old" not in everything
    assert not [name for name in package.namelist() if "media" in name or "embeddings" in name]


async def test_a_deck_keeps_the_templates_size_and_layouts(made, report):
    template = saved(pptx.Presentation(), b"presentation")
    deck = pptx.Presentation(await made("pptx", report, template=template))

    assert deck.slide_width == pptx.Presentation().slide_width
    assert [s.slide_layout.name for s in deck.slides][:2] == ["Title Slide", "Title and Content"]
    shapes = [shape for slide in deck.slides for shape in slide.shapes]
    assert all(shape.left + shape.width <= deck.slide_width for shape in shapes)


async def test_rows_go_under_the_templates_own_header_and_never_over_its_formulas(made):
    theirs = openpyxl.Workbook()
    sheet = theirs.active
    for row in (
        ["{{title}}"],
        [None, "PART", "COST"],
        [None, "Sample", 1],
        [],
        [None, "All", "=C3+C4"],
    ):
        sheet.append(row)
    sheet["C3"].font, sheet["C3"].number_format = Font(italic=True), "0.00"
    costs = TEXT.replace("1. First", "")

    [filled] = openpyxl.load_workbook(
        await made("xlsx", costs, title="=Q1", template=saved(theirs))
    )

    assert (filled["A1"].value, filled["A1"].data_type) == ("=Q1", "s")
    assert [row[1:] for row in filled.values][2:] == [
        ("Seal", 12),
        ("Pump", 340),
        ("All", "=C3+C4"),
    ]
    assert filled["C4"].font.italic and filled["C4"].number_format == "0.00"
    with pytest.raises(Invalid, match="would overwrite B5"):
        await made("xlsx", costs + "\n| Hose | 7 |", template=saved(theirs))


async def test_a_page_fills_the_blanks_of_its_template(made):
    template = "<h1>{{title}} ©</h1>{{content}}".encode()
    page = await made("html", "Hello", title="a < b", template=template)
    assert page.getvalue().decode("utf-8-sig") == "<h1>a &lt; b ©</h1><p>Hello</p>"


async def test_a_template_that_cant_be_used_is_refused_with_the_cause(made):
    workbook = saved(openpyxl.Workbook())
    faults = [("docx", b"text", "isn't an Office file"), ("docx", workbook, "may be damaged")]
    for suffix, template, words in [*faults, ("html", b"<p>", r"needs \{\{content")]:
        with pytest.raises(Invalid, match=words):
            await made(suffix, TEXT, template=template)
