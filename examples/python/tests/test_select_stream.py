import gc
import itertools

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mullion
from stream_parquet import stream_parquet

TEXT = "*, sum(price) over (partition by symbol order by time rows 2 preceding) as recent"


def trades(rows):
    return pa.table(
        {"symbol": [f"s{i // 70:03}" for i in range(rows)], "time": range(rows), "price": range(rows, 0, -1)}
    )


def test_an_endless_stream_is_answered_as_it_is_read_and_then_freed():
    gc.collect()
    before = pa.total_allocated_bytes()
    batches = (pa.record_batch({"k": [key] * 1000}) for key in itertools.count())
    source = pa.RecordBatchReader.from_batches(pa.schema({"k": pa.int64()}), batches)
    answers = mullion.select_stream(source, ["k"], "select k, count(*) as n from t group by k")
    assert [batch.to_pylist() for batch in itertools.islice(answers, 50)] == [[{"k": k, "n": 1000}] for k in range(50)]
    assert pa.total_allocated_bytes() - before < 3 * 8000
    del answers, source
    gc.collect()
    assert pa.total_allocated_bytes() == before


def test_a_stream_names_what_is_wrong():
    with pytest.raises(mullion.Error, match="two partitions"):
        mullion.select_stream(trades(9), ["symbol"], "sum(price) over ()")
    with pytest.raises(TypeError, match="list of names"):
        mullion.select_stream(trades(9), "symbol", TEXT)
    answers = mullion.select_stream(pa.concat_tables([trades(100)] * 2), ["symbol"], TEXT)
    with pytest.raises(mullion.Error, match="row 100 is out of order"):
        answers.read_all()


def test_a_parquet_file_is_replaced_only_by_a_whole_answer(tmp_path):
    source, target = tmp_path / "trades.parquet", tmp_path / "answer.parquet"
    pq.write_table(trades(1000), source, row_group_size=64)
    stream_parquet(source, ["symbol"], TEXT, target)
    assert pq.read_table(target) == mullion.select(trades(1000), TEXT)

    pq.write_table(pa.concat_tables([trades(1000)] * 2), source)
    with pytest.raises(mullion.Error, match="not sorted"):
        stream_parquet(source, ["symbol"], TEXT, target)
    assert pq.read_table(target).num_rows == 1000
    assert sorted(tmp_path.iterdir()) == [target, source]
