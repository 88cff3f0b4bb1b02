"""The Arrow tables that every engine is given."""

from pathlib import Path

import numpy as np
import numpy.typing as npt
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

NEW_YEAR_US = 1_704_067_200_000_000
YEAR_US = 365 * 24 * 60 * 60 * 1_000_000


def distinct_times(random: np.random.Generator, rows: int) -> pa.Array:
    """Uniform over a year with no two equal, since SQL leaves the order of ties to each engine."""
    offsets = np.sort(random.integers(YEAR_US, size=rows)) + np.arange(rows)
    return pa.array(NEW_YEAR_US + random.permutation(offsets), pa.timestamp("us"))


def events(rows: int) -> pa.Table:
    """The table of bench/support/data.hpp, in random order but for `id`."""
    random = np.random.default_rng(1)

    def groups(count: int) -> pa.Array:
        return pa.array(random.integers(max(count, 1), size=rows, dtype=np.int32))

    sku_names = pa.array(f"sku-{number:08}" for number in range(max(rows // 1000, 1)))
    elsewhere = random.integers(1, 1000, size=rows, dtype=np.int32)
    return pa.table(
        {
            "id": np.arange(rows),
            "usr": groups(rows // 100),
            "store": groups(100),
            "hot": elsewhere * (random.random(rows) >= 0.9),
            "sku": sku_names.take(groups(len(sku_names))),
            "ts": distinct_times(random, rows),
            "amount": random.lognormal(3, 1, rows).round(2),
            "rating": pa.array(random.normal(3, 1, rows), mask=random.random(rows) < 0.1),
            "item": groups(5000),
        }
    )


def log(rows: int) -> pa.Table:
    """The events as they would arrive: in time order, with their partitions interleaved."""
    table = events(rows)
    return table.set_column(table.schema.get_field_index("ts"), "ts", pa.array(np.sort(table["ts"].to_numpy())))


def panel(rows: int) -> pa.Table:
    """Daily bars of 2,000 symbols, a day at a time, with a fifth as many rows. Prices are in cents, so some tie."""
    random = np.random.default_rng(4)
    symbols = 2000
    days = max(rows // 5 // symbols, 1)

    def moves(deviation: float) -> npt.NDArray[np.float64]:
        return random.normal(0, deviation, (days, symbols))

    close = random.uniform(20, 200, symbols) * np.exp(np.cumsum(moves(0.015), axis=0))
    opening = close * np.exp(moves(0.01))
    return pa.table(
        {
            "day": np.repeat(np.arange(days, dtype=np.int32), symbols),
            "symbol": np.tile(np.arange(symbols, dtype=np.int32), days),
            "open": opening.round(2).ravel(),
            "close": close.round(2).ravel(),
            "high": (np.maximum(opening, close) * np.exp(abs(moves(0.01)))).round(2).ravel(),
            "low": (np.minimum(opening, close) * np.exp(-abs(moves(0.01)))).round(2).ravel(),
            "volume": (random.lognormal(13, 1, symbols) * np.exp(moves(0.5))).round().ravel(),
        }
    )


def ticks(rows: int) -> pa.Table:
    """The trades of one symbol, whose price wanders."""
    random = np.random.default_rng(5)
    return pa.table(
        {
            "step": np.arange(rows, dtype=np.float64),
            "price": 100 * np.exp(np.cumsum(random.normal(0, 2e-4, rows)) + random.normal(0, 2e-3, rows)),
            "volume": random.lognormal(5, 1, rows).round(),
        }
    )


def orders(rows: int) -> pa.Table:
    """The events, each with its amount as a decimal and the name of one of many customers."""
    table = events(rows)
    numbers = pl.Series(np.random.default_rng(3).integers(10**9, size=rows))
    customers = ("customer " + numbers.cast(pl.String)).to_arrow().cast(pa.string())
    prices = table["amount"].cast(pa.decimal128(12, 2))
    return table.append_column("customer", customers).append_column("price", prices)


def pages(rows: int) -> pa.Table:
    """Unique URLs that share their first 100 bytes."""
    random = np.random.default_rng(2)
    shared = "https://example.org/".ljust(99, "p") + "/"
    urls = shared + pl.Series(random.permutation(rows)).cast(pl.String)
    return pa.table(
        {
            "url": urls.to_arrow().cast(pa.large_string()),
            "store": random.integers(100, size=rows, dtype=np.int32),
            "ts": distinct_times(random, rows),
        }
    )


GENERATED = {make.__name__: make for make in [events, log, panel, ticks, orders, pages]}


def flights(path: Path) -> pa.Table:
    """Three million U.S. flights of 2001, from the Bureau of Transportation Statistics by way of vega-datasets."""
    return pq.read_table(path).combine_chunks()


def export_flights(source: Path, target: Path) -> None:
    """Saves the flights for bench/run, with dates as microseconds."""
    pl.read_parquet(source).with_columns(pl.col("date").dt.epoch("us")).write_csv(target)
