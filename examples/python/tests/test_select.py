import datetime as dt
import gc
import random
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import mullion

PRODUCERS = {
    "pyarrow": lambda table: table,
    "batches": lambda table: pa.RecordBatchReader.from_batches(table.schema, table.to_batches(max_chunksize=37)),
    "polars": pl.from_arrow,
    "pandas": lambda table: table.to_pandas(),
    "duckdb": lambda table: duckdb.connect().from_arrow(table),
}

QUERY = """
    rank() over (partition by store order by price desc nulls last) as place,
    lag(product) over w as before,
    sum(price) over w as so_far,
    max(waited) over w as longest,
    min(opens) over w as earliest,
    count(*) filter (where paid) over (partition by product) as payments,
    count(*) over (partition by store order by sold_at range interval 7 days preceding) as in_week,
    first_value(sold_at) over w as first_sale"""
WINDOW = "window w as (partition by store order by sold_at, id)"


def sales(rows):
    pick = random.Random(1).choice
    start = dt.datetime(2024, 1, 1, tzinfo=dt.UTC)
    choices = {
        "store": (pa.string(), ["north", "south", None]),
        "product": (pa.string(), ["", "tea", "a name of more than twelve bytes", "café", None]),
        "price": (pa.decimal128(9, 2), [None, *(Decimal(cents) / 100 for cents in range(-50, 999, 7))]),
        "sold_at": (pa.timestamp("us", "Europe/Paris"), [start + dt.timedelta(hours=i) for i in range(2000)]),
        "waited": (pa.duration("us"), [None, *(dt.timedelta(minutes=7 * i) for i in range(500))]),
        "opens": (pa.time64("us"), [dt.time(hour) for hour in range(24)]),
        "paid": (pa.bool_(), [True, False, None]),
    }
    columns = {name: pa.array([pick(values) for _ in range(rows)], kind) for name, (kind, values) in choices.items()}
    columns["store"] = columns["store"].dictionary_encode()
    return pa.table({"id": pa.array(range(rows), pa.int64()), **columns})


def values(table):
    def plain(value):
        is_interval = isinstance(value, pa.MonthDayNano)
        return dt.timedelta(value.days, microseconds=value.nanoseconds // 1000) if is_interval else value

    return {name: [plain(value) for value in column] for name, column in table.to_pydict().items()}


def select(table, text, threads=1):
    result = mullion.select(table, text, threads)
    result.validate(full=True)
    return result


@pytest.mark.parametrize("producer", PRODUCERS)
def test_every_producer_gives_duckdbs_answer(producer):
    table = sales(1203).slice(3)
    expected = duckdb.connect().from_arrow(table).query("t", f"select {QUERY} from t {WINDOW} order by id")
    assert values(select(PRODUCERS[producer](table), f"{QUERY} {WINDOW}", threads=2)) == values(pa.table(expected))


@pytest.mark.parametrize("producer", PRODUCERS)
def test_an_empty_table_keeps_its_columns(producer):
    result = select(PRODUCERS[producer](sales(0)), "id, row_number() over (order by id) as n")
    assert (result.num_rows, result.schema.types) == (0, [pa.int64(), pa.int64()])


def test_every_neighbour_reads_the_result():
    result = select(sales(5), "*, lag(product) over (order by id) as before")
    expected = [None, *sales(5)["product"].to_pylist()[:-1]]
    assert pl.DataFrame(result)["before"].to_list() == expected
    assert [row[0] for row in duckdb.from_arrow(result).select("before").fetchall()] == expected
    assert [None if pd.isna(text) else text for text in result.to_pandas()["before"]] == expected


NUMBERS = [3, None, 1, 0, 100, 7, None, 2, 5, 4, 9]
WORDS = [None if n is None else "é" * n for n in NUMBERS]
LISTS = [None if n is None else [n, None, n][: n % 4] for n in NUMBERS]
NUMERIC_TYPES = [
    *(pa.type_for_alias(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *(pa.float16(), pa.float32(), pa.float64(), pa.date32(), pa.time32("s"), pa.time32("ms"), pa.time64("us")),
    *(pa.duration("s"), pa.duration("ns"), pa.timestamp("s"), pa.timestamp("ms", "+05:30")),
    *(pa.timestamp("us", "Asia/Tokyo"), pa.decimal32(5, 2), pa.decimal64(12, 0), pa.decimal128(38, 9)),
    pa.decimal256(50, 3),
]
COMPUTABLE = [
    *(pa.array(NUMBERS, kind) for kind in NUMERIC_TYPES),
    *(pa.array(WORDS, kind) for kind in (pa.string(), pa.large_string(), pa.string_view())),
    pa.array(NUMBERS, pa.time64("us")).cast(pa.time64("ns")),
    pa.array(NUMBERS, pa.date32()).cast(pa.date64()),
    pa.array([None if n is None else n % 2 == 0 for n in NUMBERS]),
    pa.array([None if n is None else (0, n, 5) for n in NUMBERS], pa.month_day_nano_interval()),
    pa.array(WORDS).dictionary_encode(),
    pa.array(NUMBERS).dictionary_encode(null_encoding="encode"),
    pa.nulls(len(NUMBERS)),
]
MEMBERS = pa.array([5, 9] * 5 + [5], pa.int8())
OPAQUE = [
    *(pa.array(WORDS, kind) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())),
    *(pa.array(LISTS, kind(pa.int16())) for kind in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)),
    pa.array([None if n is None else [n, n + 1] for n in NUMBERS], pa.list_(pa.int8(), 2)),
    pa.array([None if n is None else {"n": n, "inner": {"words": WORDS[:n]}} for n in NUMBERS]),
    pa.array([None if n is None else [("key", n)] for n in NUMBERS], pa.map_(pa.string(), pa.int64())),
    pa.array([None if n is None else bytes([n] * 16) for n in NUMBERS], pa.uuid()),
    pa.ListArray.from_arrays(range(len(WORDS) + 1), pa.array(WORDS).dictionary_encode()),
    pa.UnionArray.from_sparse(MEMBERS, [pa.array(NUMBERS), pa.array(WORDS)], type_codes=[5, 9]),
    pa.UnionArray.from_dense(
        MEMBERS, pa.array(range(11), pa.int32()), [pa.array(NUMBERS), pa.array(WORDS)], type_codes=[5, 9]
    ),
    pa.RunEndEncodedArray.from_arrays(pa.array([2, 3, 9, 11], pa.int16()), ["a", None, "b", "c"]),
]


def layouts(array):
    """The array as one batch that starts mid-byte, and as several with an empty one among them."""
    for chunks in ([array[1:]], [array[:3], array[3:3], array[5:], array[1:]]):
        column = pa.chunked_array(chunks)
        yield pa.table({"id": range(len(column)), "x": column}), column.to_pylist()


@pytest.mark.parametrize("array", COMPUTABLE, ids=lambda array: str(array.type))
def test_results_keep_their_type(array):
    for table, cells in layouts(array):
        result = select(table, "lag(x) over (order by id), min(x) over (), count(*) over (partition by x)")
        assert result.schema.types[:2] == [array.type] * 2
        before, least, equal = (column.to_pylist() for column in result.columns)
        assert before == [None, *cells[:-1]]
        assert least == [min((cell for cell in cells if cell is not None), default=None)] * len(cells)
        assert equal == [cells.count(cell) for cell in cells]


@pytest.mark.parametrize("array", COMPUTABLE + OPAQUE, ids=lambda array: str(array.type))
def test_any_column_passes_through_and_is_filtered(array):
    for table, cells in layouts(array):
        whole = select(table, "x, row_number() over (order by id)")["x"]
        assert (whole.type, whole.to_pylist()) == (array.type, cells)
        kept = select(table, "x qualify row_number() over (order by id) > 2 and id <> 5")["x"]
        assert (kept.type, kept.to_pylist()) == (array.type, cells[2:5] + cells[6:])


@pytest.mark.parametrize("array", OPAQUE, ids=lambda array: str(array.type))
def test_any_column_is_picked_by_lag_and_has_its_nulls(array):
    for table, cells in layouts(array):
        before, missing = select(table, "lag(x) over (order by id), x is null").columns
        assert (before.type, before.to_pylist()) == (array.type, [None, *cells[:-1]])
        assert missing.to_pylist() == [cell is None for cell in cells]


@pytest.mark.parametrize("array", OPAQUE, ids=lambda array: str(array.type))
@pytest.mark.parametrize("text", ["sum(strange) over ()", "rank() over (order by strange)"])
def test_computing_on_an_opaque_column_is_refused_by_name(array, text):
    with pytest.raises(mullion.Error, match="strange"):
        mullion.select(pa.table({"strange": array}), text)


@pytest.mark.parametrize(
    "array", [a for a in OPAQUE if "list" in str(a.type) and "struct" not in str(a.type)], ids=lambda a: str(a.type)
)
def test_every_kind_of_list_has_a_size(array):
    for table, cells in layouts(array):
        assert select(table, "size(x) as n")["n"].to_pylist() == [None if cell is None else len(cell) for cell in cells]


def test_ordered_categories_sort_by_position():
    sizes, order = ["large", "small", "medium", "small"], ["small", "medium", "large"]
    tables = (
        pd.DataFrame({"size": pd.Categorical(sizes, order, ordered=True)}),
        duckdb.connect().sql(f"select unnest({sizes})::enum{tuple(order)} as size"),
        pl.DataFrame({"size": pl.Series(sizes, dtype=pl.Enum(order))}),
    )
    for table in tables:
        result = select(table, "dense_rank() over (order by size) as place, max(size) over () as top")
        assert result.to_pydict() == {"place": [3, 1, 2, 1], "top": ["large"] * 4}


def test_dictionaries_that_outgrow_their_indices_together():
    batches = [[f"word {batch} {i}" for i in range(100)] for batch in range(3)]
    column = pa.chunked_array([pa.array(words, pa.dictionary(pa.int8(), pa.string())) for words in batches])
    result = select(pa.table({"id": range(300), "x": column}), "lead(x) over (order by id) as x")
    assert (result["x"].type, result["x"].to_pylist()) == (column.type, [*column.to_pylist()[1:], None])


def test_decimal_sums_are_exact_or_refused():
    large = Decimal("9" * 36 + ".99")
    table = pa.table({"x": pa.array([large, large.copy_negate(), Decimal("0.01")], pa.decimal128(38, 2))})
    assert select(table, "sum(x) over () as s")["s"].to_pylist() == [Decimal("0.01")] * 3
    with pytest.raises(mullion.Error, match="38 digits"):
        mullion.select(table.take([0, 2]), "sum(x) over ()")


def test_a_single_batch_is_shared_and_then_freed():
    gc.collect()
    before = pa.total_allocated_bytes()
    table = pa.table({"x": pa.array(range(100_000))})
    result = mullion.select(table, "x, sum(x) over () as total")
    assert result["x"].chunk(0).buffers()[1].address == table["x"].chunk(0).buffers()[1].address
    with pytest.raises(mullion.Error, match="nope"):
        mullion.select(table, "nope")
    del table
    assert result["x"][-1].as_py() == 99_999
    del result
    gc.collect()
    assert pa.total_allocated_bytes() == before


def test_bad_input_names_its_cause():
    def batches():
        yield pa.record_batch({"x": [1]})
        raise OSError("the disk is on fire")

    with pytest.raises(mullion.Error, match="the disk is on fire"):
        mullion.select(pa.RecordBatchReader.from_batches(pa.schema({"x": pa.int64()}), batches()), "x")
    with pytest.raises(mullion.Error, match="not record batches"):
        mullion.select(pa.chunked_array([[1]]), "*")
    with pytest.raises(mullion.Error, match="threads"):
        mullion.select(pa.table({"x": [1]}), "sum(x) over ()", threads=-1)
    with pytest.raises(TypeError, match="dict lacks"):
        mullion.select({"x": [1]}, "x")
