import random
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

import pytest

from stepwell.errors import Invalid
from stepwell.schedules.timing import Timing

CHANGES = [
    ("Europe/Berlin", datetime(2031, 3, 30, 1, tzinfo=UTC)),
    ("Europe/Berlin", datetime(2031, 10, 26, 1, tzinfo=UTC)),
    ("America/New_York", datetime(2031, 3, 9, 7, tzinfo=UTC)),
    ("America/New_York", datetime(2031, 11, 2, 6, tzinfo=UTC)),
    ("America/Santiago", datetime(2031, 9, 7, 4, tzinfo=UTC)),
    ("Australia/Lord_Howe", datetime(2031, 4, 5, 15, tzinfo=UTC)),
]
CRONS = ["30 2 * * *", "30 1 * * *", "0 0 * * *", "0,30 1-3 * * *", "*/20 * * * *", "15 * * * *"]


@pytest.mark.parametrize(("zone", "change"), CHANGES)
def test_the_slots_are_the_same_whenever_they_are_asked_for(zone, change):
    chance, start = random.Random(5), change - timedelta(hours=27)
    for cron in CRONS:
        timing = Timing(cron=cron, timezone=zone)
        slots = list(takewhile(lambda s: s < change + timedelta(hours=27), timing.after(start)))
        for _ in range(25):
            moment = change + timedelta(seconds=chance.uniform(-7200, 7200))
            assert timing.first_after(moment) == min(s for s in slots if s > moment)
            assert timing.latest(slots[0], moment) == max(s for s in slots if s <= moment)


@pytest.mark.parametrize(
    ("cron", "latest"),
    [("* * * * *", (2041, 7, 3, 12, 5)), ("0 0 1 1 *", (2041, 1, 1)), ("0 0 L * *", (2041, 6, 30))],
)
def test_the_latest_slot_is_found_after_ten_years(cron, latest):
    timing = Timing(cron=cron)
    due = timing.first_after(datetime(2031, 1, 1, tzinfo=UTC))
    by = datetime(2041, 7, 3, 12, 5, 30, tzinfo=UTC)
    assert timing.latest(due, by) == datetime(*latest, tzinfo=UTC)


def test_a_single_time_with_no_offset_is_read_in_its_zone():
    timing = Timing.checked(None, datetime(2099, 7, 1, 9), "Asia/Shanghai")
    slots = list(islice(timing.after(datetime(2099, 1, 1, tzinfo=UTC)), 3))
    assert slots == [datetime(2099, 7, 1, 1, tzinfo=UTC)]
    assert timing.in_words() == "Once, on Wednesday 1 July 2099 at 09:00 (Asia/Shanghai)"


@pytest.mark.parametrize(
    ("cron", "at", "zone", "cause"),
    [
        ("* * * * * *", None, "UTC", "five fields"),
        ("61 * * * *", None, "UTC", "Bad minute"),
        ("*/0 * * * *", None, "UTC", "Bad minute"),
        ("0 0 30 2 *", None, "UTC", "Bad day-of-month"),
        ("0 9 * * ²", None, "UTC", "day-of-week"),
        ("0 9 * * *", None, "Mars/Olympus", "no time zone"),
        ("0 9 * * *", None, "Europe", "no time zone"),
        (None, datetime(2020, 1, 1), "UTC", "has passed"),
        (None, datetime.max, "America/New_York", "before the year"),
        (None, None, "UTC", "either"),
        ("0 9 * * *", datetime(2099, 1, 1), "UTC", "either"),
    ],
)
def test_a_bad_timing_is_refused_with_its_cause(cron, at, zone, cause):
    with pytest.raises(Invalid, match=cause):
        Timing.checked(cron, at, zone)
