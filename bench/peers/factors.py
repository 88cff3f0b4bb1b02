"""Eight of Kakushadze's "101 Formulaic Alphas", each as one SQL expression and as Polars' stages.

The panel's rows are in order of their days, so Polars is spared an order; mullion has to notice.
"""

import polars as pl
from query import Group, Query, last_rows

BY_SYMBOL = "partition by symbol order by day"


def last_days(count: int) -> str:
    return f"over ({BY_SYMBOL} {last_rows(count)})"


def rank(x: str) -> str:
    """Among the day's symbols, as a share of them."""
    return f"(average_rank() over (partition by day order by {x}) / count(*) over (partition by day))"


def ts_rank(x: str, days: int) -> str:
    return f"average_rank(order by {x}) {last_days(days)}"


def corr(x: str, y: str, days: int) -> str:
    return f"coalesce(corr({x}, {y}) {last_days(days)}, 0)"


def pl_rank(x: pl.Expr) -> pl.Expr:
    return (x.rank() / pl.len()).over("day")


def pl_ts_rank(x: pl.Expr, days: int) -> pl.Expr:
    return x.rolling_rank(days, min_samples=1).over("symbol")


def pl_corr(x: pl.Expr, y: pl.Expr, days: int) -> pl.Expr:
    """Where a side is constant Polars divides by 0, and SQL's answer is null."""
    found = pl.rolling_corr(x, y, window_size=days, min_samples=2).over("symbol")
    return pl.when(found.abs() < 2).then(found).otherwise(0)


def pl_max_position(x: pl.Expr, days: int) -> pl.Expr:
    peak, seen = x.rolling_max(days, min_samples=1), x.cum_count()
    at_peak = pl.coalesce(pl.when(x.shift(back) == peak).then(seen.shift(back)) for back in reversed(range(days)))
    return (at_peak - seen.shift(days, fill_value=0)).over("symbol")


def factor(number: int, call: str, *stages: dict[str, pl.Expr], result: pl.Expr) -> Query:
    """Polars' correlation of a few rows loses about half of its digits."""
    name = f"alpha_{number}"
    return Query(name, "panel", [call], {"stages": result}, list(stages), group=Group.FACTORS, tolerance=1e-4)


GAIN = f"(close / lag(close) over ({BY_SYMBOL}) - 1)"
RISK = f"if({GAIN} < 0, stddev({GAIN}) {last_days(20)}, close)"
GROWTH = f"ln(volume / lag(volume, 2) over ({BY_SYMBOL}))"

opening, close, high, low, volume, a, b = map(pl.col, ["open", "close", "high", "low", "volume", "a", "b"])

FACTORS = [
    factor(
        1,
        rank(f"max_position({RISK} * {RISK}) {last_days(5)}"),
        {"a": close / close.shift().over("symbol") - 1},
        {"a": pl.when(a < 0).then(a.rolling_std(20, min_samples=2).over("symbol")).otherwise(close) ** 2},
        {"a": pl_max_position(a, 5)},
        result=pl_rank(a),
    ),
    factor(
        2,
        "-" + corr(rank(GROWTH), rank("(close - open) / open"), 6),
        # SQL ranks the nulls of the first two days too.
        {"a": (volume / volume.shift(2).over("symbol")).log().fill_null(0), "b": (close - opening) / opening},
        {"a": pl_rank(a), "b": pl_rank(b)},
        result=-pl_corr(a, b, 6),
    ),
    factor(
        3,
        "-" + corr(rank("open"), rank("volume"), 10),
        {"a": pl_rank(opening), "b": pl_rank(volume)},
        result=-pl_corr(a, b, 10),
    ),
    factor(4, "-" + ts_rank(rank("low"), 9), {"a": pl_rank(low)}, result=-pl_ts_rank(a, 9)),
    factor(6, "-" + corr("open", "volume", 10), result=-pl_corr(opening, volume, 10)),
    # Many covariances of ranks are equal. Both sides round them, or rounding errors would break the ties.
    factor(
        13,
        "-" + rank(f"round(covar_samp({rank('close')}, {rank('volume')}) {last_days(5)}, 12)"),
        {"a": pl_rank(close), "b": pl_rank(volume)},
        {"a": pl.rolling_cov(a, b, window_size=5, min_samples=2).over("symbol").round(12).fill_null(0)},
        result=-pl_rank(a),
    ),
    factor(
        26,
        f"-max({corr(ts_rank('volume', 5), ts_rank('high', 5), 5)}) {last_days(3)}",
        {"a": pl_ts_rank(volume, 5), "b": pl_ts_rank(high, 5)},
        {"a": pl_corr(a, b, 5)},
        result=-a.rolling_max(3, min_samples=1).over("symbol"),
    ),
    factor(44, "-" + corr("high", rank("volume"), 5), {"a": pl_rank(volume)}, result=-pl_corr(high, a, 5)),
]
