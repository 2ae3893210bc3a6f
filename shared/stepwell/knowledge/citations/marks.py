"""Finds citation marks in a line of Markdown, and tells them from code, links and arrays."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass

LONGEST_RANGE = 20

_LABEL = r"(?:(?i:sources?|passages?|doc(?:ument)?s?|refs?\.?)|来源|资料|文档)[ :：]{0,2}"
_NUMBERS = rf"\d{{1,5}}(?: ?[,;，、；–-] ?(?:{_LABEL})?\d{{1,5}}){{0,60}}"
_MARK = (
    rf"(?:\[\[{_NUMBERS}\]\]"
    rf"|[\[［] ?\^?(?:{_LABEL})?{_NUMBERS} ?[\]］]"
    rf"|【(?:{_LABEL})?{_NUMBERS}(?:†[^】\n]{{0,80}})?】"
    rf"|[(（](?:[Ss]ources? |来源 ?){_NUMBERS}[)）])"
)
_RUN = re.compile(rf"{_MARK}(?:[,，、]? ?{_MARK})*")
_VERBATIM = re.compile(
    r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)"  # code
    r"|!?\[(?:[^\[\]]|\[[^\[\]]*\])*\]\((?![Ss]ource|来源)[^()]*\)"  # a link or image
    r"|https?://[^\s<>|【\u3000-\u9fff\uff00-\uffef]*[^\s<>|【\u3000-\u9fff\uff00-\uffef.,;:!?)]"
    r"|\$\$.+?\$\$|\\\(.+?\\\)"  # mathematics
    r"|\\\[\d+\\?\]"  # an escaped bracket
)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*(?:\([^()]*\))?$")
_CODE_NAME = re.compile(
    r"[a-z]\d?|[A-Z]|[a-z]s|.*_.*|.*\(.*|[a-z]+[A-Z][a-z].*|[a-z]+\.(?!md|pdf|txt|docx)[a-z]{2,}"
    r"|arr|array|arg[sv]|buf|dp|foo|grid|items|list|lst|matrix|nums|parts|row|str|values|vec"
)
_CODE_AFTER = re.compile(r" ?[=+*]=? ?\w|\.[a-z_]+[(\[]| (?:holds|equals|returns|contains)\b")
_BEFORE_ARRAY = re.compile(
    r"(?:\b(?:list|array|interval|range|vector|shape|is|are|be|returns?)"
    r"|[=是为]|区间|数组|列表):? ?$"
)


@dataclass(frozen=True)
class Marks:
    """One or more marks in a row, such as `[1][2]` or `[1, 2]`."""

    start: int
    end: int
    numbers: tuple[int, ...]


def find_marks(line: str, known: Container[int]) -> list[Marks]:
    masked = mask_verbatim(line)
    runs = (Marks(*run.span(), _numbers(run[0])) for run in _RUN.finditer(masked))
    return [marks for marks in runs if _cites(marks, masked, known)]


def mask_verbatim(line: str) -> str:
    """The line at the same length, with nothing in its code and links that reads as a mark."""
    return _VERBATIM.sub(lambda found: "\ufffc" * len(found[0]), line)


def written(numbers: tuple[int, ...]) -> str:
    return "".join(f"[{n}]" for n in numbers)


def _numbers(run: str) -> tuple[int, ...]:
    plain = re.sub(r"†[^】]*", "", unicodedata.normalize("NFKC", run))
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", plain):
        low, high = int(first), int(last or first)
        numbers += range(low, high + 1) if 0 <= high - low <= LONGEST_RANGE else (low, high)
    return tuple(dict.fromkeys(numbers))


def _cites(marks: Marks, line: str, known: Container[int]) -> bool:
    if any(n == 0 or (n > 999 and n not in known) for n in marks.numbers):
        return False  # an index, or a year
    if line[marks.start] != "[":
        return True
    before, run = line[max(0, marks.start - 80) : marks.start], line[marks.start : marks.end]
    if before.endswith("]"):
        return False  # a reference link, or a second index
    if re.match(r"\[+\d+,", run) and _BEFORE_ARRAY.search(before):
        return False
    # Models write `30 days[1]` as well as `argv[1]`, so a name has to look like code to be code.
    name = _NAME.search(before)
    if name is None or before[: name.start()][-1:].isdigit():
        return True
    return not (_CODE_NAME.fullmatch(name[0]) or _CODE_AFTER.match(line, marks.end))
