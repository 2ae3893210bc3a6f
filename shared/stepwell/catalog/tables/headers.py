"""What a column's name says of its unit and its purpose."""

import re

from stepwell.catalog.tables.columns import Role
from stepwell.catalog.values.units import Unit, normal, unit_named
from stepwell.catalog.values.words import folded

_BRACKETED = re.compile(r"[(\[](?:in )?([^()\[\]]{1,20})[)\]]$")
_ALSO_WORDS = {"in", "min", "a", "t", "s", "n", "go", "mo", "bar", "tag", "year", "day", "month"}
_ALSO_WORDS |= {"week", "second", "try", "cc", "ms", "fr", "ha", "mi", "jahr", "年", "cad", "pa"}
_CODE = re.compile(
    r"\b(?:id|no|nr|number|sku|ref|reference|mpn|ean|upc|isbn|zip|plz|part)$|(?:code|nummer|号|码)$"
)
_SCALE = re.compile(
    r"\b(?:thousands?|000s|lakhs?|lacs?|crores?|[mb]illions?|mio|tsd)\b|[万萬亿億]|千元"
)
_DAY = re.compile(
    r"\b(?:date|released|launched|created|updated|added|expires|since|until)$"
    r"|^date |(?:available|free|valid) from|datum|日期"
)
_ROLES: dict[Role, tuple[str, ...]] = {
    "title": (
        r"(?:(?:product|item|part|model) )?(?:name|title)|名称|商品名称?|品名|标题",
        r"product|item|model|nom|nombre|nome|titel|titre|bezeichnung|produkt|artikel|型号|商品",
        r"description|designation|beschreibung",
    ),
    "category": (
        r"(?:product )?(?:category|kategorie|categorie|categoria)|类别|分类|品类",
        r"(?:\w+ )?(?:type|kind|typ|tipo)(?: name)?|类型",
    ),
    "price": (
        r"(?:.* )?(?:price|\w*preis|prix|precio|prezzo|preco|rent|\w*miete)(?: .*)?|.*[售价租].*",
    ),
}
"""The names that mark each role, the surest first."""


def unit_in(header: str) -> Unit | None:
    """The unit in `Weight (kg)`, `price_eur` or `Inches`."""
    text = normal(header)
    if bracketed := _BRACKETED.search(text):
        unit = unit_named("%" if "%" in bracketed[1] else bracketed[1])
        if unit.is_known:
            return unit
    words = re.split(r"[\s_,/]+", text)
    if len(words) > 2 and words[-2].lower() in ("per", "pro"):
        words = words[:-2]
    elif "/" in text:
        words = re.split(r"[\s_,]+", text)
    for spelling in (" ".join(words[-2:]), words[-1]):
        is_word = spelling.lower() in _ALSO_WORDS or (len(words) == 1 and len(spelling) == 1)
        if (unit := unit_named(spelling)).is_known and not is_word:
            return unit
    return None


def names_a_code(header: str) -> bool:
    return bool(_CODE.search(_in_words(header)))


def names_a_scale(header: str) -> bool:
    return bool(_SCALE.search(_in_words(header)))


def names_a_day(header: str) -> bool:
    return bool(_DAY.search(_in_words(header)))


def rank_as(role: Role, header: str) -> int | None:
    """How surely the name marks the role, from 0 down, or None if it doesn't."""
    names = (re.fullmatch(pattern, _in_words(header)) for pattern in _ROLES[role])
    return next((rank for rank, found in enumerate(names) if found), None)


def _in_words(header: str) -> str:
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", header))
