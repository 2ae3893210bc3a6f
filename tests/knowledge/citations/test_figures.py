from decimal import Decimal

import pytest

from stepwell.knowledge.citations.wording import Wording


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,500,000 or 1.5 million or $1.5M or 150万 or 一百五十万", [1_500_000] * 5),
        ("two hundred and five thousand six hundred", [205_600]),
        ("三亿二千万、一百零五、十二、3万5千", [320_000_000, 105, 12, 35_000]),
        ("twenty-first, 21st, 第二十一", [21] * 3),
        ("5 March 2024 is 二〇二四年三月五日", [5, 3, 2024, 2024, 3, 5]),
        ("百分之三点五 of １２．５０", ["3.5", "12.5"]),
        ("20世纪90年代, at 9:00", [1990, 9]),
        ("5千米", [5]),
        ("One of them may go to 四川 in May, 一些 often", []),
    ],
)
def test_a_number_has_one_value_however_it_is_written(text, values):
    firm = [figure.value for figure in Wording(text).figures if not figure.doubtful]
    assert firm == list(map(Decimal, values))


@pytest.mark.parametrize(
    ("claimed", "stated", "agree"),
    [
        ("about 1.2 million", "1,234,567", True),
        ("1.2 million", "1,234,567", False),
        ("about 1.4 million", "1,234,567", False),
        ("about 300", "310", True),
        ("about 20", "21", True),
        ("about 20", "29", False),
        ("5 million", "5 billion", False),
        ("500万", "5 to 10 million", True),
        ("30 days", "30天", True),
        ("5:30 pm", "17:30", True),
        ("下午五点", "17:00", True),
        ("30 days", "30 months", False),
    ],
)
def test_figures_agree_only_in_value_and_unit_or_by_fair_rounding(claimed, stated, agree):
    assert Wording(claimed).figures[0].agrees_with(Wording(stated).figures[0]) is agree
