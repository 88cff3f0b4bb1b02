"""One series with no key, against the libraries that take nothing else."""

from collections.abc import Callable
from functools import partial

import bottleneck as bn
import talib
from query import Floats, Group, OnArrays, Query, last_rows

WIDTH = 100


def plain(name: str, function: str, width: int, moving: Callable[..., Floats]) -> Query:
    call = f"{function}(amount) over (order by input_order {last_rows(width)})"
    return Query(name, "events", [call], {}, group=Group.OTHER, on_arrays=OnArrays("bottleneck", moving, ["amount"]))


def indicator(name: str, call: str, function: Callable[..., Floats], columns: list[str], framed: bool = True) -> Query:
    """TA-Lib answers only for full frames, and starts its EMA from a plain mean, which takes ten widths to fade."""
    return Query(
        name,
        "ticks",
        [f"{call} over (order by input_order {last_rows(WIDTH) if framed else ''})"],
        {},
        group=Group.SERIES,
        on_arrays=OnArrays("TA-Lib", partial(function, timeperiod=WIDTH), columns),
        tolerance=1e-5,
        warm_up=WIDTH - 1 if framed else 10 * WIDTH,
    )


PLAIN = [
    plain("plain_mean", "avg", 100, partial(bn.move_mean, window=100, min_count=1)),
    plain("plain_stddev", "stddev_samp", 1000, partial(bn.move_std, window=1000, min_count=2, ddof=1)),
    plain("plain_max", "max", 1000, partial(bn.move_max, window=1000, min_count=1)),
    plain("plain_median", "median", 101, partial(bn.move_median, window=101, min_count=1)),
]

INDICATORS = [
    indicator("ta_mean", "avg(price)", talib.SMA, ["price"]),
    indicator("ta_stddev", "stddev_pop(price)", talib.STDDEV, ["price"]),
    indicator("ta_max", "max(price)", talib.MAX, ["price"]),
    indicator("ta_slope", "regr_slope(price, step)", talib.LINEARREG_SLOPE, ["price"]),
    indicator("ta_corr", "corr(price, volume)", talib.CORREL, ["price", "volume"]),
    indicator("ta_ema", f"ewma(price, {2 / (WIDTH + 1):.17e}, false)", talib.EMA, ["price"], framed=False),
    indicator("ta_wma", "wma(price)", talib.WMA, ["price"]),
]
