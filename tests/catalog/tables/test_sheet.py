import csv
import io
import json
from datetime import date

import pytest
from openpyxl import Workbook

from stepwell.catalog.tables.sheet import read_sheet
from stepwell.errors import Invalid
from tests.catalog.shop import rows_of, values_of

HEADER = ["Ref", "Name", "Price", "Bottled", "Organic"]
TABLE = [
    ["007", "Château Été, rosé", "1249.90", "2020-03-14", "yes"],
    ["012", 'The "Old" Müller', "9.95", "2017-10-25", "no"],
    ["012", 'The "Old" Müller', "9.95", "2017-10-25", "no"],
]
TYPED = [[ref, name, float(price), day, flag == "yes"] for ref, name, price, day, flag in TABLE]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in TYPED]


def saved(rows=(HEADER, *TABLE), separator=",", encoding="utf-8", ending="\n"):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=ending).writerows(rows)
    return file.getvalue().encode(encoding)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_column(at, *cells):
    return [HEADER, *([*r[:at], c, *r[at + 1 :]] for r, c in zip(TABLE, cells, strict=True))]


VARIANTS = {
    "clean.csv": saved(),
    "excel.csv": saved(separator=";", encoding="cp1252", ending="\r\n"),
    "unicode.txt": saved(separator="\t", encoding="utf-16"),
    "bars.csv": saved(separator="|", encoding="utf-8-sig"),
    "titled.csv": saved([["Wine list"], [], HEADER, TABLE[0], [], *TABLE[1:], [], ["Prices net"]]),
    "stamped.csv": saved([["Exported:", "2024-01-31", "Ann"], [], HEADER, *TABLE]),
    "padded.csv": saved(
        [["", *(f" {name} " for name in HEADER), ""], *(["", *r, ""] for r in TABLE)]
    ),
    "paged.csv": saved([HEADER, TABLE[0], HEADER, *TABLE[1:], ["Total", "", "1269.80", "", ""]]),
    "grouped.csv": saved([["Wine", "", "Details", "", ""], HEADER, *TABLE]),
    "units.csv": saved([HEADER, ["", "", "€", "", "-"], *TABLE]),
    "german.csv": saved(with_column(2, "1.249,90 €", "9,95 €", "9,95 €"), separator=";"),
    "american.csv": saved(with_column(3, "3/14/2020", "Oct 25, 2017", "10/25/17")),
    "list.json": json.dumps(RECORDS).encode(),
    "wrapped.json": json.dumps({"count": 3, "data": {"items": RECORDS}}).encode(),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)).encode(),
    "split.json": json.dumps({"columns": HEADER, "data": TYPED}).encode(),
    "columns.json": json.dumps(
        {n: dict(enumerate(r[n] for r in RECORDS)) for n in HEADER}
    ).encode(),
    "book.xlsx": workbook(
        Notes=[["Ask Ann"]],
        Wines=[["List"], [], HEADER, *([*r[:3], date.fromisoformat(r[3]), r[4]] for r in TYPED)],
    ),
}


@pytest.mark.parametrize("filename", VARIANTS)
def test_every_way_of_saving_a_table_gives_the_same_rows(filename):
    assert values_of(rows_of(VARIANTS[filename], filename)) == RECORDS


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8", "utf-16"])
def test_a_chinese_table_is_read_in_any_encoding(encoding):
    text = "名称,价格,重量\n轻薄笔记本电脑,4999元,1.2公斤\n无线降噪耳机,899元,250克\n"
    assert values_of(rows_of(text.encode(encoding)))[1] == {
        "名称": "无线降噪耳机",
        "价格": 899,
        "重量": 250,
    }


@pytest.mark.parametrize(
    ("filename", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"Name,Price\n", "no rows"),
        ("a.csv", b"Name,Price,Stock\nBolt,1,5\nNut,0,5,7\nPin,2,1\n", "Row 3 .* more cells"),
        ("a.csv", b"Bolt,1.5,7\nNut,0.5,9\n", "names the columns"),
        ("a.json", b'[{"a": 1},\n{"a": ', "line 2"),
        ("a.json", b"[1, 2]", "no list of items"),
        ("a.xlsx", VARIANTS["book.xlsx"][:900], "damaged"),
        ("a.pdf", b"%PDF-1.4\n", "not a table"),
        ("a.csv", saved([[f"c{n}" for n in range(201)], ["x"] * 201]), "200 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_right_is_refused_with_its_cause(filename, content, cause):
    with pytest.raises(Invalid, match=cause):
        read_sheet(content, filename)


def test_what_is_left_out_is_reported_and_another_sheet_can_be_chosen():
    book = workbook(Red=[HEADER, *TYPED], White=[HEADER, TYPED[0]])
    assert "not: White" in read_sheet(book, "a.xlsx").notes[0]
    assert len(read_sheet(book, "a.xlsx", "White").rows) == 1
    assert "Total" in read_sheet(VARIANTS["paged.csv"], "a.csv").notes[0]


def test_repeated_and_missing_names_lose_no_column():
    assert read_sheet(b",Size,Size\n0,a,b\n1,c,d\n", "a.csv").names == [
        "Column 1",
        "Size",
        "Size (2)",
    ]
