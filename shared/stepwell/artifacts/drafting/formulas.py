"""Formulas that were asked for as such. They may compute, and may reach nothing outside."""

import re

from stepwell.artifacts.document import clean
from stepwell.errors import Invalid

FUNCTIONS = """
    ABS AND AVERAGE AVERAGEIF AVERAGEIFS CONCATENATE COUNT COUNTA COUNTIF COUNTIFS DATE DAY EXP FV
    IF IFERROR INDEX INT IRR LARGE LEFT LEN LN LOG MATCH MAX MEDIAN MID MIN MOD MONTH NOT NPV OR
    PERCENTILE PMT POWER PRODUCT PV RANK RIGHT ROUND ROUNDDOWN ROUNDUP SMALL SQRT STDEV SUBTOTAL SUM
    SUMIF SUMIFS SUMPRODUCT TEXT TODAY TRIM VAR VLOOKUP YEAR
"""

_CELL = r"\$?[A-Z]{1,3}\$?\d{1,7}"
_RANGE = re.compile(
    rf"(?:(?:\w+|'[^\[\]\\/:']+')!)?(?:{_CELL}(?::{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}})",
    re.IGNORECASE,
)


def checked(text: str) -> str:
    """The formula, with its `=`."""
    from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

    formula = "=" + clean(text).strip().removeprefix("=")
    malformed = Invalid(f"The formula {formula} is malformed. Check its brackets and operators.")
    try:
        tokens = Tokenizer(formula).items
    except (TokenizerError, IndexError):
        raise malformed from None
    opened = sum((token.subtype == Token.OPEN) - (token.subtype == Token.CLOSE) for token in tokens)
    if opened or not tokens or tokens[-1].type in (Token.OP_IN, Token.OP_PRE):
        raise malformed
    for token in tokens:
        is_call = token.type == Token.FUNC and token.subtype == Token.OPEN
        if is_call and token.value[:-1].upper() not in FUNCTIONS.split():
            raise Invalid(f"{token.value}) can't be used. These can: {' '.join(FUNCTIONS.split())}")
        if token.subtype == Token.RANGE and not _RANGE.fullmatch(token.value):
            raise Invalid(f"In {formula}, {token.value} isn't a cell or range of this workbook.")
    return formula
