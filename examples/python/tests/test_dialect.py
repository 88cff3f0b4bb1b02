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
