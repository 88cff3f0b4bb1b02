"""What pandas, Polars and Parquet put in a schema comes back to them."""

import ctypes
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


def test_a_schema_that_spark_stored_does_not_hide_new_columns():
    table = pa.table({"x": [1]}, metadata={"org.apache.spark.sql.parquet.row.metadata": json.dumps({}), "mine": "kept"})
    assert mullion.select(table, "x, x + 1 as y").schema.metadata == {b"mine": b"kept"}


def select_for_polars(frame, text):
    """Through the C function, since pyarrow refuses some of Polars' types."""
    capsule, result, errors = frame.__arrow_c_stream__(), mullion._Stream(), []
    source = ctypes.c_void_p(mullion._capsule_pointer(capsule, mullion._CAPSULE_NAME))
    size, report = ctypes.c_size_t(len(text)), mullion._Report(errors.append)
    mullion._library().mullion_select(source, text.encode(), size, 1, ctypes.byref(result), report)
    assert not errors
    return pl.DataFrame(result)


@pytest.mark.parametrize(
    "column",
    [
        pl.Series([2**100, 1, -1], dtype=pl.Int128),
        pl.Series([2**100, None, -1], dtype=pl.Int128),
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
        found = select_for_polars(frame, text)["x"]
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
