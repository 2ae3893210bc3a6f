"""Describes each column of a CSV file, and what is odd about it."""

import argparse
import csv
import io
import re
import statistics
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

# "1,234" is left as text: whether it is a thousand or a little over one is for a person to say.
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")
STYLED_NUMBER = re.compile(r"[-+−(]?[$€£¥]?\d+([,\s']\d+|\.\d{3})*(\.\d+)?[%)]?")
MISSING = {"", "n/a", "null", "nan", "-", "#n/a"}
SHOWN = 5


def some(values: Iterable[object]) -> str:
    return ", ".join(repr(value)[:60] for value in list(dict.fromkeys(values))[:SHOWN])


def numeric(numbers: list[float]) -> Iterator[str]:
    middle = statistics.median(numbers)
    yield f"min {min(numbers):.12g}, median {middle:.12g}, max {max(numbers):.12g}"
    if len(numbers) >= 8:
        low, _, high = statistics.quantiles(numbers, n=4)
        reach = 3 * (high - low)
        if reach and (far := [n for n in numbers if not low - reach <= n <= high + reach]):
            yield f"{len(far)} far from the rest: {some(far)}"


def textual(values: list[str]) -> Iterator[str]:
    commonest = Counter(values).most_common(SHOWN)
    yield "commonest: " + ", ".join(f"{value[:60]!r} ({count})" for value, count in commonest)
    spellings = defaultdict(set)
    for value in values:
        plain = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        spellings[re.sub(r"[\s_]", "", plain)].add(value)
    for alike in [group for group in spellings.values() if len(group) > 1][:SHOWN]:
        yield f"spelt in several ways: {some(sorted(alike))}"


def describe(cells: list[str]) -> Iterator[str]:
    values = [cell for cell in cells if cell.casefold() not in MISSING]
    yield f"{len(cells) - len(values)} empty, {len(set(values))} distinct"
    words = [value for value in values if not NUMBER.fullmatch(value)]
    if styled := [word for word in words if STYLED_NUMBER.fullmatch(word)]:
        yield f"no figures, as {len(styled)} have separators or signs to convert: {some(styled)}"
    elif len(words) * 2 < len(values):
        yield from numeric([float(value) for value in values if NUMBER.fullmatch(value)])
        if words:
            yield f"{len(words)} not plain numbers, and left out above: {some(words)}"
    elif values:
        yield from textual(values)


def read(file: Path, encoding: str, delimiter: str | None, skip: int) -> list[list[str]]:
    try:
        text = file.read_text(encoding).split("\n", skip)[-1].lstrip("\r\n")
    except UnicodeError:
        sys.exit(f"{file} isn't in {encoding}. Try --encoding cp1252, gb18030, cp932 or utf-16.")
    except OSError as error:
        sys.exit(str(error))
    delimiter = delimiter or max(",;\t|", key=text.partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--encoding", default="utf-8-sig")
    parser.add_argument("--delimiter")
    parser.add_argument("--skip", type=int, default=0, help="lines above the header")
    table = read(**vars(parser.parse_args()))
    if len(table) < 2:
        sys.exit("The file has no rows below its header.")
    header, *rows = table
    ragged = sum(len(row) != len(header) for row in rows)
    if ragged * 2 > len(rows):
        sys.exit(f"Most rows don't fit the header {some(header)}. Try --skip or --delimiter.")
    repeats = len(rows) - len(set(map(tuple, rows)))
    print(
        f"{len(rows)} rows, {len(header)} columns, {repeats} repeated, {ragged} of another length"
    )
    for at, name in enumerate(header):
        cells = [row[at] if at < len(row) else "" for row in rows]
        print(f"{name}: " + "; ".join(describe(cells)))
    for label, row in (("Header", header), ("First row", rows[0]), ("Last row", rows[-1])):
        print(f"{label}: {str(row)[:300]}")


if __name__ == "__main__":
    main()
