"""Units as people spell them, which a physics library would refuse: `8gb`, `15.6"`, `85 qm`."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

MONEY = "money:"
OTHER = "other:"


class Unit(NamedTuple):
    name: str
    dimension: str
    size: Decimal = Decimal(1)

    @property
    def is_money(self) -> bool:
        return self.dimension.startswith(MONEY)

    @property
    def is_known(self) -> bool:
        return not self.dimension.startswith(OTHER)

    def per(self, what: str) -> "Unit":
        """A rent by the week is not one by the month."""
        return Unit(f"{self.name}/{what}", f"{self.dimension}/{what}")


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


@lru_cache(maxsize=4096)
def unit_named(spelling: str) -> Unit:
    """Any word is a unit: one that isn't listed, such as `rooms`, converts only to itself."""
    exact, caseless = _spellings()
    text = normal(spelling).strip().rstrip(".")
    singular = text.lower().removesuffix("s")
    unit = exact.get(text) or caseless.get(text.lower()) or caseless.get(singular)
    if unit:
        return unit._replace(name=text) if unit.is_money and not text.islower() else unit
    amount, _, period = text.partition("/")
    if period and (currency := unit_named(amount)).is_money:
        return currency.per(unit_named(period).name)
    return Unit(text, OTHER + singular)


def convert(number: Decimal, unit: Unit, target: Unit) -> Decimal | None:
    """None if the two measure different things."""
    if {unit.name, target.name} == {"G", "T"}:  # Together they can only be disks.
        unit, target = unit_named(f"{unit.name}B"), unit_named(f"{target.name}B")
    if not unit.is_known and target.is_known:
        # Beside other weights `500G` is grams, and beside other disks it is gigabytes.
        readings = map(unit_named, (unit.name.lower(), unit.name.upper(), f"{unit.name}B"))
        unit = next((each for each in readings if each.dimension == target.dimension), unit)
    if unit.dimension not in (target.dimension, target.dimension.partition("/")[0]):
        return None
    return number * unit.size / target.size


def units_like(unit: Unit) -> list[Unit]:
    exact, _ = _spellings()
    return list(dict.fromkeys(u for u in exact.values() if u.dimension == unit.dimension))


@cache
def spelling_pattern(*, money: bool) -> str:
    """Matches the listed currencies, or the other listed units, as whole words."""
    exact, _ = _spellings()
    return _any_of(text for text, unit in exact.items() if unit.is_money == money)


def _any_of(spellings: Iterable[str]) -> str:
    words: list[str] = []
    signs: list[str] = []
    for text in sorted(spellings, key=len, reverse=True):
        is_word = text[-1].isascii() and text[-1].isalnum() and len(text) > 1
        (words if is_word else signs).append(re.escape(text))
    return f"(?:(?i:(?:{'|'.join(words)})s?)|{'|'.join(signs)})"


@cache
def _spellings() -> tuple[dict[str, Unit], dict[str, Unit]]:
    exact: dict[str, Unit] = {}
    caseless: dict[str, Unit] = {}
    for line in (files(__package__) / "units.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        dimension, size, spelled = line.split(" | ")
        names = spelled.split(", ")
        kind = MONEY + names[0] if dimension == "money" else dimension
        for name in map(normal, names):
            exact[name] = Unit(names[0], kind, Decimal(size))
            # One letter means too many things to be read in the other case: `5G` is no weight.
            if len(name) > 1:
                caseless.setdefault(name.lower(), exact[name])
    return exact, caseless
