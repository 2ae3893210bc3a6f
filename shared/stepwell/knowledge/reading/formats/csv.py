"""Tables saved as text, with commas, semicolons, tabs or bars between their cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from stepwell.knowledge.reading import limits
from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.sheets import sheet_blocks
from stepwell.knowledge.reading.tables import Grid
from stepwell.knowledge.reading.types import Block, Source

_SEPARATORS = "\t;,|"  # Between equals the first wins: a comma is the likeliest inside a value.
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE = 50_000

csv.field_size_limit(limits.MARKDOWN_CHARACTERS)


def read(source: Source) -> Iterator[Block]:
    return sheet_blocks(Grid(rows_of(source.data)))


def rows_of(data: bytes) -> list[list[str]]:
    text = decode(data).rstrip("\x1a")
    limits.check_text(len(text))
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:_SAMPLE], each))
    return _rows(text, separator)


def _fit(sample: str, separator: str) -> tuple[int, bool]:
    """How many rows it cuts to the same width. `csv.Sniffer` is misled by title rows."""
    rows = [row for row in _rows(sample, separator) if len(row) > 1]
    if not rows:
        return 0, False
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    is_accident = count * 4 < sample.count("\n") and count < 3 and '"' not in sample
    return 0 if is_accident else count, width > 2


def _rows(text: str, separator: str) -> list[list[str]]:
    """A row with a stray quote is read by itself, so that it can't swallow those after it."""
    lines = io.StringIO(text)
    rows: list[list[str]] = []
    while True:
        start = lines.tell()
        try:
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
                rows.append(row)
                start = lines.tell()
        except csv.Error:
            lines.seek(start)
            line = lines.readline().rstrip("\n")
            quote = None if line.count('"') % 2 else '"'
            rows += csv.reader([line], delimiter=separator, skipinitialspace=True, quotechar=quote)
        else:
            return rows
