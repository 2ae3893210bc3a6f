"""A chart in a Word file, which python-docx has no call for."""

from html import escape

from docx.document import Document as WordFile
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap
from lxml import etree
from pptx.chart.chart import Chart as OfficeChart
from pptx.oxml import parse_xml as parse_chart

from stepwell.artifacts.document import Chart
from stepwell.artifacts.writers.office_chart import TYPES, ChartData, dress


def drawing(file: WordFile, chart: Chart, width: int, height: int) -> etree._Element:
    """The element to put in a run."""
    package, data = file.part.package, ChartData(chart)
    space = parse_chart(data.xml_bytes(TYPES[chart.kind]))
    dress(OfficeChart(space, None), chart, size=9)
    # Word's defaults, unlike PowerPoint's, are a border with round corners.
    space.find(f"{{{nsmap['c']}}}chart").addnext(
        parse_chart(f"<c:spPr {nsdecls('c', 'a')}><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>")
    )

    book_name = package.next_partname("/word/embeddings/chart%d.xlsx")
    book = Part(book_name, CONTENT_TYPE.SML_SHEET, data.xlsx_blob, package)
    part = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART)
    space.get_or_add_externalData().rId = part.relate_to(book, RELATIONSHIP_TYPE.PACKAGE)
    part._blob = etree.tostring(space, xml_declaration=True, encoding="UTF-8", standalone=True)
    relation, number = file.part.relate_to(part, RELATIONSHIP_TYPE.CHART), file.part.next_id
    element: etree._Element = parse_xml(
        f"<w:drawing {nsdecls('w', 'wp', 'a', 'c', 'r')}><wp:inline>"
        f'<wp:extent cx="{width}" cy="{height}"/>'
        f'<wp:docPr id="{number}" name="Chart {number}" descr="{escape(chart.title)}"/>'
        f'<a:graphic><a:graphicData uri="{nsmap["c"]}"><c:chart r:id="{relation}"/>'
        "</a:graphicData></a:graphic></wp:inline></w:drawing>"
    )
    return element
