"""Runs mullion inside Spark's executors, checks its rows against Spark's own window, and times both."""

import argparse
import os
import re
import sys
import time
from collections.abc import Iterator
from itertools import chain

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

import mullion


def ship_mullion(spark: SparkSession) -> None:
    """Sends the module and its library to every executor, once for a session. They land side by side."""
    spark.sparkContext.addPyFile(mullion.__file__)
    spark.sparkContext.addFile(str(mullion.library_path()))


def select_by(frame: DataFrame, keys: list[str], text: str, partitions: int | None = None) -> DataFrame:
    """`mullion.select` on a Spark table, in the session's time zone. A task holds one group of `keys` at a time.

    A statement is refused unless each of its windows and groupings has all of `keys`.
    """
    if re.search(r"\binput_order\b", text, re.IGNORECASE) and "input_order" not in frame.columns:
        raise mullion.Error("mullion: rows reach a Spark task in no fixed order, so input_order means nothing there")
    zone = frame.sparkSession.conf.get("spark.sql.session.timeZone")
    # Spark does not check the types that a task returns, so they are taken from the same statement on no rows.
    no_rows = to_arrow_schema(frame.schema).empty_table()
    answers = mullion.select_stream(no_rows, keys, text, time_zone=zone)
    schema = from_arrow_schema(answers.schema, prefer_timestamp_ntz=True)
    wanted = to_arrow_schema(schema)  # Spark takes times and durations in microseconds only.

    def task(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if (first := next(batches, None)) is None:
            return
        rows = pa.RecordBatchReader.from_batches(first.schema, chain([first], batches))
        for batch in mullion.select_stream(rows, keys, text, time_zone=zone):
            yield from pa.table(batch.cast(wanted)).to_batches(max_chunksize=10_000)

    grouped = frame.repartition(*keys) if partitions is None else frame.repartition(partitions, *keys)
    return grouped.sortWithinPartitions(*keys).mapInArrow(task, schema)


QUERY = """id, store, sold_at, amount,
    rank() over (partition by store order by amount desc) as place,
    lag(product) over by_time as product_before,
    sum(amount) over (partition by store order by sold_at, id rows unbounded preceding) as so_far,
    max(amount) over (partition by store order by sold_at, id rows 99 preceding) as recent_best"""
WINDOWS = "window by_time as (partition by store order by sold_at, id)"


def local_spark() -> SparkSession:
    """A Spark on this machine's cores, which listens on loopback only."""
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.sql.shuffle.partitions": "8",
    }
    return SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()


def sales(spark: SparkSession, rows: int, stores: int) -> DataFrame:
    """Made-up sales in no order, with ties and nulls."""
    return spark.range(rows).selectExpr(
        "id",
        f"cast(pmod(hash(id, 1), {stores}) as int) as store",
        "timestamp_seconds(1704067200 + pmod(hash(id, 2), 31536000)) as sold_at",
        "concat('product ', pmod(hash(id, 3), 500)) as product",
        "cast(nullif(pmod(hash(id, 4), 10000), 0) / 100 as decimal(9, 2)) as amount",
    )


def own_window(frame: DataFrame) -> DataFrame:
    return frame.sparkSession.sql(f"select {QUERY} from {{sales}} {WINDOWS}", sales=frame)


def same_rows(first: DataFrame, second: DataFrame) -> bool:
    """Compares values, not types: mullion gives 64-bit ranks and 38-digit sums. The cast refuses to change a value."""
    expected, found = first.toArrow().sort_by("id"), second.toArrow().sort_by("id")
    return bool(found.cast(expected.schema).equals(expected))


def seconds(frame: DataFrame) -> float:
    """The time to compute every row and discard it."""
    start = time.perf_counter()
    frame.write.format("noop").mode("overwrite").save()
    return time.perf_counter() - start


def compare(spark: SparkSession, rows: int, stores: int, partitions: int) -> str:
    """Checks the two ways against each other, which also warms them up, and reports their times."""
    frame = sales(spark, rows, stores).cache()
    theirs = own_window(frame)
    ours = select_by(frame, ["store"], f"{QUERY} {WINDOWS}", partitions)
    if not same_rows(theirs, ours):
        raise RuntimeError("mullion's rows differ from Spark's")
    return f"{rows:,} rows agree. Spark's window: {seconds(theirs):.2f} s. mullion in Spark: {seconds(ours):.2f} s."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--stores", type=int, default=6, help="with fewer than partitions, some tasks get no rows")
    parser.add_argument("--partitions", type=int, default=8)
    options = parser.parse_args()
    with local_spark() as spark:
        ship_mullion(spark)
        print(compare(spark, options.rows, options.stores, options.partitions))


if __name__ == "__main__":
    main()
