"""A cell as an amount of something: `1.37kg`, `€1.299,00`, `256GB SSD + 1TB HDD`, `1 1/2 in`."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from stepwell.catalog.values.numerals import NUMERAL, Mark, value_of
from stepwell.catalog.values.units import Unit, convert, normal, spelling_pattern, unit_named

LONGEST = 120

SCALES = {
    **dict.fromkeys(("k", "千", "thousand", "tsd"), 10**3),
    **dict.fromkeys(("万", "萬"), 10**4),
    **dict.fromkeys(("lakh", "lakhs", "lac", "lacs"), 10**5),
    **dict.fromkeys(("m", "mn", "mln", "mio", "million", "millions", "millionen", "百万"), 10**6),
    **dict.fromkeys(("cr", "crore", "crores", "千万"), 10**7),
    **dict.fromkeys(("亿", "億"), 10**8),
    **dict.fromkeys(("b", "bn", "mrd", "billion", "billions"), 10**9),
    **dict.fromkeys(("trillion", "万亿"), 10**12),
}
_ONLY_OF_MONEY = ("K", "m", "M", "b", "B", "mN", "MN")
"""Without a currency these are kelvins, metres, forces, a thread size or a flat's number."""

_PLAIN = re.compile(NUMERAL)
_HEDGE = re.compile(r"(?:[~≈±约]|(?:approx|ca|circa|about)\b\.?) ?", re.I)
_LOOSE_NUMBER = re.compile(r"(?<![A-Za-z0-9.])[0-9]|^ ?[x×] ?[0-9]")
_UNKNOWN_SCALE = re.compile(r" ?(?:[A-Za-z]|MM|mm|[mb]il)$")
_ASIDE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r" ?([^\W\d_]{1,12}(?:/[^\W\d_]{1,8})?)\.?")
_PER = re.compile(r" ?(?:(?:/ ?|(?:per|pro|a) )(\w+)|(pcm|pm|pw|pa|p\.m|p\.w|p\.a)\b)", re.I)
_PERIODS = {"pcm": "month", "pm": "month", "月": "month", "pw": "week", "pa": "year"}


class Term(NamedTuple):
    numeral: str
    factor: Decimal = Decimal(1)
    """Its sign and scale, or the denominator of a fraction."""
    unit: Unit | None = None


class Quantity(NamedTuple):
    terms: tuple[Term, ...]
    """They add up."""
    remark: str = ""
    """The words around the figures."""

    @property
    def unit(self) -> Unit | None:
        return self.terms[0].unit

    def amount(self, unit: Unit | None, bare: Unit | None, mark: Mark | None) -> Decimal | None:
        """In `unit`. A term with no unit of its own is taken to be in `bare`."""
        total = Decimal(0)
        for term in self.terms:
            number, own = value_of(term.numeral, mark), term.unit or bare
            if number is not None and own != unit:
                number = convert(number, own, unit) if own and unit else None
            if number is None:
                return None
            total += number * term.factor
        return total


def read_quantity(cell: str) -> Quantity | None:
    if _PLAIN.fullmatch(cell):
        return Quantity((Term(cell),))
    if len(cell) > LONGEST:
        return None
    text = normal(re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", cell)).replace("⁄", "/").strip()
    if hedge := _HEDGE.match(text):
        text = text[hedge.end() :]
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = f"-{text[1:-1].strip()}"
    terms: list[Term] = []
    remarks: list[str] = []
    for part in re.split(r"(?<=[^eE]) ?\+ ?(?=[0-9])", text):
        if (found := _part(part.strip())) is None:
            return None
        terms += found.terms
        remarks.append(found.remark)
    # Two disks add up. Two cameras don't.
    if len(terms) > 1 and not all(t.unit and t.unit.dimension != "resolution" for t in terms):
        return None
    return Quantity(tuple(terms), " ".join(remarks).strip())


def _part(text: str) -> Quantity | None:
    if (found := term_pattern().match(text)) is None:
        return None
    terms, rest = terms_of(found), text[found.end() :]
    unit, scaled = terms[0].unit, abs(terms[0].factor) != 1
    if unit is None:
        if rest in ("", "st", "nd", "rd", "th"):
            return Quantity(terms)
        word = _WORD.fullmatch(rest)
        return Quantity(_in(terms, unit_named(word[1]))) if word else None
    if found["currency"] and _UNKNOWN_SCALE.match(text, found.end("numeral")) and not scaled:
        return None
    if unit.is_money and (per := _PER.match(rest)):
        period = (per[1] or per[2]).replace(".", "").lower()
        period = _PERIODS.get(period) or unit_named(period).name
        terms, rest = _in(terms, unit.per(period)), rest[per.end() :]
    elif (more := _part(rest.strip())) and _is_smaller(more.unit, unit):  # 1 lb 4 oz
        return Quantity(terms + more.terms, more.remark)
    return None if _LOOSE_NUMBER.search(_ASIDE.sub("", rest)) else Quantity(terms, rest.strip())


def terms_of(found: re.Match[str]) -> tuple[Term, ...]:
    """What a match of `term_pattern` says. A mixed fraction is two terms."""
    spelling, scale = found["currency"] or found["unit"], found["scale"]
    if found["currency"] and found["unit"] and unit_named(found["unit"]).is_money:
        spelling = found["unit"]  # $20 CAD
    unit = unit_named(spelling) if spelling else None
    if scale in _ONLY_OF_MONEY and unit is None:
        unit, scale = unit_named(scale), None
    if found["unit"] == "L" and unit and unit.dimension == unit_named("₹").dimension:
        scale = "lakh"
    sign = -1 if found["sign"] or found["inner_sign"] or found["late_sign"] else 1
    factor = Decimal(sign * (SCALES[scale.lower()] if scale else 1))
    if not found["over"]:
        return (Term(found["numeral"], factor, unit),)
    fraction = Term(found["above"], factor / int(found["over"]), unit)
    return (Term(found["whole"], factor, unit), fraction) if found["whole"] else (fraction,)


@cache
def term_pattern() -> re.Pattern[str]:
    money, measure = spelling_pattern(money=True), spelling_pattern(money=False)
    scales = "|".join(sorted(SCALES, key=len, reverse=True))
    end = r"(?![A-Za-zÀ-ÿ])"
    return re.compile(
        rf"(?:(?P<sign>[-−–])|\+)?(?:(?P<currency>{money})\.? ?(?P<inner_sign>[-−])?)?"
        # A fraction needs a unit. `4/5` is a rating, and `8/64GB` two sizes.
        rf"(?:(?:(?P<whole>[0-9]{{1,4}})[ -])?(?P<above>[0-9]{{1,2}})/(?P<over>2|4|8|16|32|64)"
        rf"(?= ?(?!(?i:[gt]b)){measure}{end})|(?P<numeral>{NUMERAL}))"
        rf"(?:[.,][-–]{{1,2}}|\.$|(?P<late_sign>-$))?"
        rf"(?: ?(?P<scale>(?ai:{scales}))(?![A-Za-z0-9^·Ω]| ohm|\.[a-z])(?(currency)|(?!/))"
        rf"(?:(?<![KmMbB])|(?! ?{measure}{end})))?"
        rf"(?:[ -]?(?P<unit>{money}|{measure}){end}\.?)?"
    )


def _in(terms: tuple[Term, ...], unit: Unit) -> tuple[Term, ...]:
    return tuple(term._replace(unit=unit) for term in terms)


def _is_smaller(unit: Unit | None, than: Unit) -> bool:
    """`1 lb 4 oz` adds up. `1TB 16GB` and `1 kg 35 oz` don't."""
    pair = (than.name, unit.name if unit else "")
    return pair in (("lb", "oz"), ("ft", "in"), ("h", "min"), ("min", "s"), ("year", "month"))
