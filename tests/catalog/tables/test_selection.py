import operator
import random
from datetime import date, timedelta
from fractions import Fraction

import pytest

from stepwell.catalog.tables.selection import Selection
from stepwell.errors import Invalid
from stepwell.tasks.cards import Constraint
from tests.catalog.shop import LAPTOPS, rows_of

COMPARE = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
COMPARE |= {">": operator.gt, ">=": operator.ge}
CHOICES = {
    "Brand": ["acme", "nord", "nord west", "o'neil %_"],
    "Weight": [Fraction(grams, 1000) for grams in range(900, 1500, 70)],
    "Price": [Fraction(cents, 100) for cents in range(89_999, 131_000, 4_001)],
    "Sold": [date(2024, 1, 20) + timedelta(days) for days in range(0, 300, 31)],
    "Touch": [True, False],
}


def as_written(chance, column, value):
    if value is None:
        return "" if column == "Brand" else chance.choice(["", "N/A", "-"])
    if column == "Weight":
        return chance.choice([f"{float(value)}kg", f"{float(value)} KG", f"{value * 1000} g"])
    if column == "Price":
        return "€" + f"{float(value):,.2f}".translate(str.maketrans(",.", ".,"))
    if column == "Sold":
        return value.strftime(chance.choice(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y"]))
    return chance.choice([str.upper, str.title])(str(value))


def as_asked(value):
    if isinstance(value, list):
        return tuple(map(as_asked, value))
    return (
        float(value)
        if isinstance(value, Fraction)
        else str(value)
        if isinstance(value, date)
        else value
    )


def random_condition(chance):
    column = chance.choice(list(CHOICES))
    ordered = column not in ("Brand", "Touch")
    ops = [*(COMPARE if ordered else ["=", "!="]), "in", *["contains"] * (column == "Brand")]
    op, value = chance.choice(ops), chance.choice(CHOICES[column])
    if op == "in":
        return column, op, chance.sample(CHOICES[column], chance.randrange(3))
    return column, op, value[chance.randrange(len(value)) :] if op == "contains" else value


def meets(cell, op, value):
    if cell is None:
        return False
    return (
        cell in value
        if op == "in"
        else value in cell
        if op == "contains"
        else COMPARE[op](cell, value)
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_filters_give_exactly_the_rows_of_a_brute_force_check(seed):
    chance = random.Random(seed)
    truth = [
        {name: None if chance.random() < 0.1 else chance.choice(of) for name, of in CHOICES.items()}
        for _ in range(150)
    ]
    lines = [
        ";".join([f"item {n}", *(as_written(chance, *cell) for cell in row.items())])
        for n, row in enumerate(truth)
    ]
    rows = rows_of("\n".join([";".join(["Name", *CHOICES]), *lines]))
    matched = 0
    for _ in range(250):
        conditions = [random_condition(chance) for _ in range(chance.randrange(4))]
        by, descending = chance.choice(list(CHOICES)), chance.random() < 0.5
        fitting = [
            n for n, row in enumerate(truth) if all(meets(row[c], *r) for c, *r in conditions)
        ]
        filled = [n for n in fitting if truth[n][by] is not None]
        expected = sorted(filled, key=lambda n: truth[n][by], reverse=descending)
        expected += [n for n in fitting if n not in filled]

        where = [Constraint(column=c, op=op, value=as_asked(value)) for c, op, value in conditions]
        selection = Selection(rows, rows.columns, where, order_by="-" * descending + by)
        assert selection.places.tolist() == expected, conditions
        matched += 0 < len(expected) < len(truth)
    assert matched > 100


def select(*conditions, table=LAPTOPS, **more):
    rows = rows_of(table)
    where = [Constraint(column=column, op=op, value=value) for column, op, value in conditions]
    return Selection(rows, rows.columns, where, **more)


def titles(selection):
    return [item.title for item in selection.items(0, 10)]


def test_a_value_may_bring_its_own_unit():
    assert titles(select(("disk", ">=", "1 TB"), ("Weight", "<", "1.5kg"))) == ["Nord Feather 14"]


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (("Colour", "=", "red"), "no column .* SKU, Name"),
        (("Price", "<", "900 USD"), "a number in €"),
        (("Price", "<", "1; DROP TABLE items"), "a number in €"),
        (("Price", "<", True), "a number in €"),
        (("Price", "<", 10**400), "a number in €"),
        (("Name", "<", 5), "holds text"),
        (("Price", "<", (1, 2)), "one value"),
        (("Price", "<", None), "needs a value"),
    ],
)
def test_a_condition_that_cannot_be_tested_is_refused_with_its_cause(condition, cause):
    with pytest.raises(Invalid, match=cause):
        select(condition)


def test_the_nearest_rows_are_of_the_right_kind_and_say_what_they_miss():
    selection = select(("Type", "=", "laptop"), ("Price", "<=", 500), ("RAM", ">=", 16))
    first, *_, last = selection.nearest(4)
    assert (titles(selection), first.title, last.title) == ([], "Acme Air 13", "Nord Call 5")
    assert selection.misses(first) == ["Price <= 500 € (it has €849.00)"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("CAFE", ["Café Pro"]),
        ("pro", ["Café Pro", "Plain"]),
        ("16 gb processors", ["Big"]),
        ("耳机", ["无线耳机"]),
        ("c++ (", []),
    ],
)
def test_items_are_found_by_their_words_and_titles_come_first(text, found):
    table = "Name,Notes\nPlain,for a pro\nCafé Pro,\nBig,16GB and a processor\n无线耳机,机器\n"
    assert titles(select(table=table, text=text)) == found


@pytest.mark.parametrize(
    ("header", "scaled"), [("总价(万元)", "300万"), ("Price in lakhs", "3 crore")]
)
def test_a_scale_in_the_header_is_never_applied_twice(header, scaled):
    table = f"Name,{header}\nSmall,280\nLarge,450\n"
    assert titles(select((header, "<", 300), table=table)) == ["Small"]
    with pytest.raises(Invalid, match="names its own scale"):
        select((header, "<", scaled), table=table)
