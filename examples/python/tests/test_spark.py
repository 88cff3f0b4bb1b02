from pathlib import Path

import pytest
from pyspark import SparkFiles
from pyspark.sql.functions import spark_partition_id

import mullion
import spark_recipe


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)  # The executors must make do with what is shipped.
        with spark_recipe.local_spark() as session:
            spark_recipe.ship_mullion(session)
            yield session


def test_rows_equal_sparks_own_with_some_partitions_empty(spark, capsys):
    rows, stores, partitions = 100_000, 3, 6
    filled = spark_recipe.sales(spark, rows, stores).repartition(partitions, "store").select(spark_partition_id())
    assert 1 < filled.distinct().count() < partitions

    report = spark_recipe.compare(spark, rows, stores, partitions)
    assert report.startswith("100,000 rows agree")
    with capsys.disabled():
        print(f"\n{report}")


def test_the_comparison_notices_a_wrong_window(spark):
    sales = spark_recipe.sales(spark, 200, 3)
    wrong = f"{spark_recipe.QUERY} {spark_recipe.WINDOWS}".replace("99 preceding", "1 preceding")
    assert not spark_recipe.same_rows(spark_recipe.own_window(sales), spark_recipe.select_by(sales, ["store"], wrong))


def test_executors_load_the_shipped_library(spark):
    def where(_):
        return mullion.library_path().parent == Path(SparkFiles.getRootDirectory()).resolve()

    assert spark.sparkContext.parallelize([0], 1).map(where).collect() == [True]


def test_a_bad_query_is_refused_before_any_task_runs(spark):
    with pytest.raises(mullion.Error, match="amout"):
        spark_recipe.select_by(spark_recipe.sales(spark, 10, 2), ["store"], "sum(amout) over (partition by store)")


def test_a_window_that_lacks_the_keys_is_refused(spark):
    with pytest.raises(mullion.Error, match='add "store" to its PARTITION BY'):
        spark_recipe.select_by(spark_recipe.sales(spark, 10, 2), ["store"], "sum(amount) over (partition by product)")


def test_input_order_is_refused(spark):
    with pytest.raises(mullion.Error, match="no fixed order"):
        spark_recipe.select_by(
            spark_recipe.sales(spark, 10, 2), ["store"], "lag(id) over (partition by store order by input_order)"
        )


@pytest.mark.parametrize("zone", ["America/New_York", "PST", "+05:30:15"])
def test_times_and_lists_equal_sparks_own_in_the_sessions_zone(spark, zone):
    text = """id, wall, instant, hour(instant) as hour, lag(wall) over w as before, d - lag(d) over w as gap,
        lag(pair) over w as pair_before, lag(point) over w as point_before,
        count(*) over (partition by k order by instant range interval 1 day preceding) as in_day"""
    window = "window w as (partition by k order by id)"
    spark.conf.set("spark.sql.session.timeZone", zone)
    try:
        frame = spark.range(120).selectExpr(
            "id",
            "id % 2 as k",
            "timestamp_ntz '2024-01-01 00:00:00' + make_dt_interval(0, cast(id as int)) as wall",
            "timestamp_seconds(1709942400 + id * 1800) as instant",
            "date_add(date '2024-02-20', cast(id as int)) as d",
            "array(id, id) as pair",
            "struct(id) as point",
        )
        theirs = spark.sql(f"select {text} from {{t}} {window}", t=frame)
        ours = spark_recipe.select_by(frame, ["k"], f"{text} {window}", 2)
        assert dict(ours.dtypes)["wall"] == dict(ours.dtypes)["before"] == "timestamp_ntz"
        assert sorted(ours.collect()) == sorted(theirs.collect())
    finally:
        spark.conf.unset("spark.sql.session.timeZone")
