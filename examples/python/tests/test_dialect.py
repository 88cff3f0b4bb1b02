import datetime as dt
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest

import mullion


@pytest.mark.parametrize(
    ("nulls", "rising", "falling"), [("lowest", [2, 1], [1, 2]), ("highest", [1, 2], [2, 1]), ("last", [1, 2], [1, 2])]
)
def test_nulls_sort_where_the_dialect_says(nulls, rising, falling):
    text = "rank() over (order by x) as rising, rank() over (order by x desc) as falling"
    result = mullion.select(pa.table({"x": [7, None]}), text, nulls=nulls)
    assert result.to_pydict() == {"rising": rising, "falling": falling}


@pytest.mark.parametrize("name", ["America/New_York", "Australia/Lord_Howe", "Africa/Casablanca", "Asia/Tokyo", "UTC"])
def test_clocks_agree_with_zoneinfo_in_every_age(name):
    starts = [dt.datetime(year, 1, 1, tzinfo=dt.UTC) for year in (2, 1883, 1945, 2024, 2499, 2500, 2900, 9998)]
    times = [start + dt.timedelta(minutes=97 * step) for start in starts for step in range(5420)]
    result = mullion.select(pa.table({"t": times}), "hour(t) * 60 + minute(t) as minutes", time_zone=name)
    readings = (time.astimezone(ZoneInfo(name)) for time in times)
    assert result["minutes"].to_pylist() == [reading.hour * 60 + reading.minute for reading in readings]


def test_a_zone_changes_at_its_very_second_or_may_be_an_offset():
    change = dt.datetime(2024, 3, 10, 7, tzinfo=dt.UTC)
    table = pa.table({"t": [change - dt.timedelta(seconds=1), change]})
    for zone, hours in {"America/New_York": [1, 3], "+05:30": [12, 12], "GMT-8": [22, 23], "Z": [6, 7]}.items():
        assert mullion.select(table, "hour(t) as h", time_zone=zone)["h"].to_pylist() == hours


@pytest.mark.parametrize(
    ("zone", "clock"),
    [
        ("PST", "05:00:00"),
        ("IST", "17:30:00"),
        ("EST", "07:00:00"),
        ("+05:30:15", "17:30:15"),
        ("UT-1:5", "10:55:00"),
        ("+053015", "17:30:15"),
        ("-0800", "04:00:00"),
    ],
)
def test_zones_are_named_as_in_spark(zone, clock):
    table = pa.table({"t": [dt.datetime(2024, 7, 1, 12, tzinfo=dt.UTC)]})
    fields = mullion.select(table, "hour(t), minute(t), second(t)", time_zone=zone).to_pylist()[0].values()
    assert list(fields) == [int(field) for field in clock.split(":")]


def test_with_no_session_zone_each_column_has_its_own_clocks():
    instant = pa.array([dt.datetime(2024, 3, 2, 1, 30, tzinfo=dt.UTC)])
    zones = {"a": "America/New_York", "b": "UTC", "c": "Asia/Tokyo", "lost": "Mars/Olympus"}
    table = pa.table({name: instant.cast(pa.timestamp("us", zone)) for name, zone in zones.items()})
    text = "date(a) as day, hour(a) as x, hour(b) as y, hour(c) as z"
    assert mullion.select(table, text).to_pylist() == [{"day": dt.date(2024, 3, 1), "x": 20, "y": 1, "z": 10}]
    assert mullion.select(table, text, time_zone="UTC").to_pylist() == [
        {"day": dt.date(2024, 3, 2), "x": 1, "y": 1, "z": 1}
    ]
    with pytest.raises(mullion.Error, match="Mars/Olympus"):
        mullion.select(table, "hour(lost)")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({"nulls": "first"}, "lowest, highest, last"),
        ({"time_zone": "Mars/Olympus"}, "Mars"),
        ({"time_zone": "+99"}, "99"),
    ],
)
def test_an_unknown_setting_is_named(setting, words):
    with pytest.raises(mullion.Error, match=words):
        mullion.select(pa.table({"x": [1]}), "x", **setting)
