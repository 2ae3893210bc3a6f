"""Reads a text's numbers, so that `1,500`, `１５００`, `1.5k` and `一千五百` are one number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {
    **{word: n for words in (_ONES, _ORDINALS) for n, word in enumerate(words.split())},
    **{word: 20 + 10 * n for n, word in enumerate(_TENS.split())},
    **{digit: n for n, digit in enumerate("零一二三四五六七八九")},
    "〇": 0,
    "两": 2,
    "兩": 2,
    "twice": 2,
}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
    "k": 10**3,
    "m": 10**6,
    "mn": 10**6,
    "b": 10**9,
    "bn": 10**9,
    "十": 10,
    "百": 100,
    "千": 10**3,
    "万": 10**4,
    "萬": 10**4,
    "亿": 10**8,
    "億": 10**8,
}
_MONTHS = "January February March April May June July August September October November December"
_MONTH_NUMBERS = {
    name: n for n, month in enumerate(_MONTHS.split(), 1) for name in (month, month[:3])
} | {"Sept": 9}
_UNITS = {
    "percent": r"%|percent|per cent",
    "minute": r"minutes?\b|分钟",
    "hour": r"hours?\b|个?小时",
    "day": r"(?:business |working |calendar )?days?\b|天|个工作日",
    "week": r"weeks?\b|周(?![年岁])|个?星期",
    "month": r"months?\b|个月",
    "year": r"years?\b|年",
}

_DIGITS = r"\d{1,3}(?:,\d{3}){1,6}(?!\d)(?:\.\d{1,12})?|\d{1,24}(?:\.\d{1,12})?"
_SCALE = r"(?:dozen|hundred|thousand|million|billion|trillion)\b"
_HAN_SCALE = r"(?:[十百万萬亿億]|千(?![米克瓦卡]))"
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS.split())})"
    rf"(?:[- ](?:{'|'.join(_ONES.split()[1:10] + _ORDINALS.split()[1:10])}))?"
    rf"|{'|'.join(_ONES.split() + _ORDINALS.split())}|twice)\b"
)
_FIGURE = re.compile(
    rf"(?P<century>\d\d) ?世纪 ?(?P<decade>\d0) ?年代"
    rf"|(?P<digits>{_DIGITS})(?::00\b|st\b|nd\b|rd\b|th\b)?"
    rf"(?P<scale>(?i: ?{_SCALE})|(?:[kKMB]|mn?|bn)(?![A-Za-z])"
    rf"| ?多?{_HAN_SCALE}{{1,3}}(?:\d{{1,4}}{_HAN_SCALE})?)?"
    rf"|(?i:(?<![a-z])(?:{_BELOW_100}|a(?= {_SCALE}))"
    rf"(?:[- ]{_SCALE}(?:(?: and)? {_BELOW_100})?){{0,6}})"
    rf"|(?<![A-Za-z])(?P<month>{'|'.join(_MONTH_NUMBERS)})(?![A-Za-z])"
    rf"|(?P<han>(?:百分之)?[零〇一二两兩三四五六七八九十]"
    rf"(?:[零〇一二两三四五六七八九]|{_HAN_SCALE}){{0,20}}(?:点[零一二三四五六七八九]{{1,6}})?)"
)
_PART = re.compile(r"\d+(?:\.\d+)?|[a-z]+|.")
_UNIT = re.compile("[ -]?(?:" + "|".join(f"(?P<{n}>{words})" for n, words in _UNITS.items()) + ")")
_COUNTED = re.compile(
    r"[个次年月日天周名人位条项种倍元岁件家台份章场座张米克吨层届]|小时|分钟|公[里斤]|美元"
)
_HEDGE = re.compile(
    r"(?:about|around|roughly|approximately|nearly|almost|over|more than|~|约|近|超过)\W{0,3}$",
    re.I,
)
_RANGE = re.compile(r" ?(?:-|–|~|to|and|or|至|到) ?\$?")
_AFTERNOON = re.compile(r"(?::\d\d)? ?p\.?m\b", re.I)
_DECADE = re.compile(r"['’]?s\b| ?年代")
_OFTEN_NO_NUMBER = {"one", "first", "second", "third", "twice", "zero", "一", "两", "二", "零"}


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    value: Decimal
    readings: frozenset[Decimal] = frozenset()
    """What else it may mean: `1.500` in German, or the `5` of `5 to 10 million`."""
    unscaled: Decimal | None = None
    """The `5` of `5 million`, as a table in millions would give it."""
    unit: str | None = None
    spelled: bool = False
    doubtful: bool = False
    """Whether it may be no number at all, as in "one of them" or 一些."""
    rounded: bool = False
    is_month: bool = False

    @property
    def term(self) -> str:
        return f"#{self.value.normalize()}"

    @property
    def is_year(self) -> bool:
        return 1000 <= self.value <= 2100 and self.end - self.start == 4

    def agrees_with(self, stated: "Figure", *, scale_implied: bool = True) -> bool:
        """Whether this figure of an answer is one that a source has stated.

        With `scale_implied`, the source's `5` may stand for `5 million`.
        """
        if self.unit and stated.unit and self.unit != stated.unit:
            return False
        if {self.value, *self.readings} & {stated.value, *stated.readings}:
            return True
        if scale_implied and stated.unscaled is None and self.unscaled == stated.value:
            return True
        return self.rounded and self._is_rounded_from(stated.value)

    def _is_rounded_from(self, exact: Decimal) -> bool:
        step = Decimal(10) ** int(self.value.normalize().as_tuple().exponent)
        is_round = exact % step == 0 if exact < step * 10**20 else True
        return not is_round and abs(self.value - exact) < min(step, exact / 10)


def find_figures(text: str) -> Iterator[Figure]:
    """The figures of a text that is in NFKC form, in order."""
    for found in _FIGURE.finditer(text):
        start, end = found.span()
        before = text[max(0, start - 16) : start]
        unit = _UNIT.match(text, end)
        if found["century"]:
            decade = Decimal(found["decade"])
            year = (int(found["century"]) - 1) * 100 + decade
            yield Figure(start, end, year, readings=frozenset({decade}))
        elif found["month"]:
            dated = re.search(r"\d(?:\w\w)?(?: of)? $", before) or re.match(
                r"\.?,? \d", text[end : end + 4]
            )
            month = Decimal(_MONTH_NUMBERS[found["month"]])
            yield Figure(start, end, month, spelled=True, doubtful=not dated, is_month=True)
        else:
            digits = (found["digits"] or "").replace(",", "")
            yield Figure(
                start,
                end,
                _value(digits + (found["scale"] or "") if digits else found[0]),
                readings=frozenset(_other_readings(found)),
                unscaled=Decimal(digits) if found["scale"] else None,
                unit=unit.lastgroup if unit else None,
                spelled=not digits,
                doubtful=not digits and _may_be_a_word(found, before, bool(unit)),
                rounded=bool(_HEDGE.search(before)),
            )


def _value(figure: str) -> Decimal:
    whole, _, fraction = figure.lower().removeprefix("百分之").partition("点")
    if len(whole) > 2 and all(character in _SMALL for character in whole):
        return Decimal(_digit_by_digit(whole))  # a year, such as 二〇二四
    groups: list[Decimal] = []
    for part in _PART.findall(whole):
        if scale := _SCALES.get(part):
            # A scale multiplies all the smaller groups before it: (two hundred five) thousand.
            smaller = Decimal(0)
            while groups and (groups[-1] < scale or not smaller):
                smaller += groups.pop()
            groups.append((smaller or 1) * Decimal(scale))
        elif part in _SMALL or part[0].isdecimal():
            groups.append(Decimal(_SMALL.get(part, part)))
    return sum(groups, Decimal(f"0.{_digit_by_digit(fraction)}"))


def _digit_by_digit(characters: str) -> str:
    return "".join(str(_SMALL[character]) for character in characters)


def _other_readings(found: re.Match[str]) -> Iterator[Decimal]:
    digits = found["digits"] or ""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        yield Decimal(digits.replace(".", ""))
    if _AFTERNOON.match(found.string, found.end()) or found.string.endswith(
        ("下午", "晚上"), 0, found.start()
    ):
        yield _value(digits.replace(",", "") or found[0]) + 12
    if re.fullmatch(r"\d0", digits) and _DECADE.match(found.string, found.end()):
        yield 1900 + Decimal(digits)
    if found["scale"] in ("m", "B", "K"):  # metres, bytes, kelvins
        yield Decimal(digits.replace(",", ""))
    joint = _RANGE.match(found.string, found.end())
    upper = _FIGURE.match(found.string, joint.end()) if joint else None
    if digits and not found["scale"] and upper and upper["scale"]:
        yield _value(digits.replace(",", "") + upper["scale"])


def _may_be_a_word(found: re.Match[str], before: str, has_unit: bool) -> bool:
    if found[0].lower() in _OFTEN_NO_NUMBER:
        return found[0].lower() not in ("两", "二") or not has_unit
    if found["han"] and len(found[0]) == 1:
        return not (before.endswith("第") or _COUNTED.match(found.string, found.end()))
    return False
