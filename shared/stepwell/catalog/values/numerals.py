"""Digits with their decimal and grouping marks, in any country's style."""

import re
from decimal import Decimal
from typing import Literal

Mark = Literal[".", ","]

NUMERAL = (
    r"(?:[0-9]{1,3}(?:[ '’][0-9]{3}){1,6}(?![0-9])(?:[.,][0-9]{1,20})?"
    r"|[0-9]{1,24}(?:[.,][0-9]{1,20}){0,7}(?:[eE][-+]0?[0-9]{1,2})?"
    r"|[.,][0-9]{1,20})"
)

_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_STYLES: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[, '’]\d{3})+))(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?"),
}
_DIGITS_ONLY = {
    ".": str.maketrans("", "", ", '’"),
    ",": str.maketrans(",", ".", ". '’"),
}


def is_ambiguous(numeral: str) -> bool:
    """`1.234` is a little over one in London, and over a thousand in Berlin."""
    return bool(_EITHER.fullmatch(numeral))


def mark_shown(numeral: str) -> Mark | None:
    """The decimal mark that its writer uses, if the numeral proves it."""
    fitting = [mark for mark, style in _STYLES.items() if style.fullmatch(numeral)]
    return fitting[0] if len(fitting) == 1 else None


def value_of(numeral: str, mark: Mark | None) -> Decimal | None:
    """`mark` only settles an ambiguous numeral: columns that were pasted together mix styles."""
    if numeral.isdigit():
        return Decimal(numeral)
    digits, _, exponent = numeral.lower().partition("e")
    if exponent or not is_ambiguous(digits):
        mark = "," if exponent and "," in digits else mark_shown(digits) or "."
    if mark is None or not _STYLES[mark].fullmatch(digits):
        return None
    return Decimal(digits.translate(_DIGITS_ONLY[mark])).scaleb(int(exponent or 0))


def as_float(number: Decimal | float) -> float:
    """Without the noise of a conversion, so that 1,370 g equals 1.37 kg."""
    return float(f"{number:.15g}")


def written(number: float) -> str:
    return f"{Decimal(f'{number:.12g}'):f}"
