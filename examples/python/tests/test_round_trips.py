"""What pandas, Polars and Parquet put in a schema comes back to them."""

import io
import json
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mullion

BIG = 2**53 + 1


def orders():
    index = pd.Index(["p", "q", "r"], name="order")
    return pd.DataFrame(
        {"id": pd.array([BIG, None, 3], "Int64"), "paid": pd.array([True, None, False]), "n": [2, 3, 1]}, index
    )


def test_pandas_keeps_its_index_and_nullable_integers():
    result = mullion.select(orders(), "*, rank() over (order by n) as place").to_pandas()
    pd.testing.assert_frame_equal(result, orders().assign(place=[2, 3, 1]))
    kept = mullion.select(orders(), "* qualify rank() over (order by n) > 1").to_pandas()
    pd.testing.assert_frame_equal(kept, orders()[:2])


def test_pandas_is_not_told_the_old_type_of_a_name():
    result = mullion.select(orders(), "n / 2 as id, paid").to_pandas()
    assert result["id"].tolist() == [1.0, 1.5, 0.5]
    assert result["paid"].dtype == "boolean"


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(101, 104, name="id"), pd.RangeIndex(3, name="v"), pd.RangeIndex(9, 0, -3)], ids=repr
)
def test_a_range_index_moves_with_its_rows(index):
    frame = pd.DataFrame({"k": 1, "v": [30, 10, 20]}, index)
    table = pa.Table.from_pandas(frame)
    for source in (frame, table, table.to_reader(max_chunksize=2)):
        pd.testing.assert_frame_equal(mullion.select(source, "* order by v").to_pandas(), frame.iloc[[1, 2, 0]])
    streamed = mullion.select_stream(table.to_reader(max_chunksize=1), ["k"], "* where v < 30").read_all()
    pd.testing.assert_frame_equal(streamed.to_pandas(), frame[1:], check_index_type=False)
    assert mullion.select(frame, "v order by v").to_pandas().index.tolist() == [0, 1, 2]


def test_a_range_index_of_other_rows_labels_none():
    table = pa.Table.from_pandas(pd.DataFrame({"v": [30, 10, 20]}, pd.RangeIndex(101, 104, name="id"))).slice(1)
    assert mullion.select(table, "*").column_names == ["v"]
    with pytest.raises(mullion.Error, match="index of 3 rows, but there are 2"):
        mullion.select(table.to_reader(), "*")


@pytest.mark.parametrize("rows", [slice(1, None), [0, 1, 3]], ids=repr)
def test_an_unnamed_index_does_not_tell_equal_rows_apart(rows):
    frame = pd.DataFrame({"v": pd.array([1, 1, 1, 2], "Int64")}).iloc[rows]
    for text in ("distinct *", "SELECT DISTINCT t.* FROM (select * from t) t", "* group by all"):
        found = mullion.select(frame, f"{text} order by v").to_pandas()
        pd.testing.assert_frame_equal(found, frame.drop_duplicates(ignore_index=True))
    assert mullion.select(frame, "distinct v, __index_level_0__").num_rows == 3
    assert mullion.select(frame.rename_axis("id"), "distinct *").num_rows == 3
    assert mullion.select(frame, "*, count(distinct v) over ()").to_pandas().index.equals(frame.index)


def test_a_name_given_to_another_column_has_that_columns_type():
    noon = pd.to_datetime(["2024-03-01 12:00"])
    columns = {
        "text": pd.array(["a"], "string"),
        "period": pd.period_range("2024-01", periods=1, freq="M"),
        "waited": pd.to_timedelta(["2 days"]),
        "paris": noon.tz_localize("Europe/Paris"),
        "tokyo": noon.tz_localize("Asia/Tokyo"),
    }
    frame = pd.DataFrame(columns)
    for column, name in (("waited", "text"), ("waited", "period"), ("paris", "tokyo")):
        found = mullion.select(frame, f"{column} as {name}").to_pandas()[name]
        pd.testing.assert_series_equal(found, frame[column], check_names=False)


@pytest.mark.parametrize(
    "labels", [pd.Index([7]), pd.to_datetime(["2024-03-01"]), pd.MultiIndex.from_tuples([("a", "b")])], ids=repr
)
def test_labels_that_are_not_text_come_back_unless_a_new_one_joins_them(labels):
    frame = pd.DataFrame([[5], [6]], columns=labels)
    assert mullion.select(frame, "*").to_pandas().columns.tolist() == labels.tolist()
    result = mullion.select(frame, "*, count(*) over () as n").to_pandas()
    assert (result.columns[-1], result.to_numpy().tolist()) == ("n", [[5, 2], [6, 2]])
    assert mullion.select(frame.rename_axis("id"), "id / 2 as id").to_pandas().to_dict("list") == {"id": [0, 0.5]}


@pytest.mark.parametrize(
    "labels",
    [pd.CategoricalIndex(["a", "b"]), pd.Index([True, False]), pd.period_range("2024-01", periods=2, freq="M")],
    ids=repr,
)
def test_labels_that_pyarrow_cannot_restore_come_back_as_text(labels):
    result = mullion.select(pd.DataFrame([[5, 6]], columns=labels), "*").to_pandas()
    assert result.columns.tolist() == [str(label) for label in labels]


def test_the_wide_integers_of_polars_come_back_as_decimals_or_are_refused():
    def lagged(values, kind):
        frame = pl.DataFrame({"x": pl.Series([*values, None], dtype=kind)})
        return mullion.select(frame, "lag(x) over (order by input_order) as x")["x"].to_pylist()[1:]

    assert lagged([2**100, None, -1], pl.Int128) == [2**100, None, -1]
    assert lagged([[2**100], []], pl.List(pl.UInt128)) == [[2**100], []]
    for values, kind in (([10**38], pl.Int128), ([[2**128 - 1]], pl.List(pl.UInt128))):
        with pytest.raises(mullion.Error, match="'x' has an integer of 39 digits"):
            lagged(values, kind)


def test_a_schema_that_spark_stored_does_not_hide_new_columns():
    table = pa.table({"x": [1]}, metadata={"org.apache.spark.sql.parquet.row.metadata": json.dumps({}), "mine": "kept"})
    assert mullion.select(table, "x, x + 1 as y").schema.metadata == {b"mine": b"kept"}


@pytest.mark.parametrize(
    "column",
    [
        pl.Series(["low", None, "high"], dtype=pl.Enum(["low", "unused", "high"])),
        pl.Series(["b", None, "a"], dtype=pl.Categorical),
        pl.Series([[1, 2], None, [3, 4]], dtype=pl.Array(pl.Int8, 2)),
        pl.Series([{"words": ["a name of more than twelve bytes"]}, None, {"words": []}]),
        pl.Series([Decimal("1.25"), None, Decimal("-3")], dtype=pl.Decimal(9, 2)),
        pl.Series([None] * 3),
    ],
    ids=lambda column: str(column.dtype),
)
def test_polars_keeps_its_own_types(column):
    frame = pl.DataFrame({"n": [0, 1, 2], "x": column})
    results = {
        "x": column,
        "x qualify rank() over (order by n) > 1": column[1:],
        "lag(x) over (order by n) as x": column.shift(1),
    }
    for text, expected in results.items():
        found = pl.DataFrame(mullion.select(frame, text))["x"]
        assert (found.dtype, found.to_list()) == (column.dtype, expected.to_list())


def test_parquet_takes_a_lagged_struct_and_sums_of_tiny_decimals():
    point = pa.struct([pa.field("x", pa.int32(), nullable=False)])
    schema = pa.schema([pa.field("point", point, nullable=False), ("tiny", pa.decimal256(50, 45))])
    table = pa.table([[{"x": 1}, {"x": 2}], [Decimal("1e-45"), Decimal("2e-45")]], schema=schema)
    text = "lag(point) over (order by input_order) as before, sum(tiny) over () as total, tiny + tiny as twice"
    result, file = mullion.select(table, text), io.BytesIO()
    assert result.schema == mullion.select(schema.empty_table(), text).schema
    pq.write_table(result, file)
    assert pq.read_table(file).to_pydict()["before"] == [None, {"x": 1}]
    assert pq.read_table(file).to_pydict()["total"] == [Decimal("3e-45")] * 2
