"""Runs a statement on a Parquet file that is larger than memory, and sorted by its partition keys."""

import argparse
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import mullion


def stream_parquet(source: Path, keys: list[str], text: str, target: Path, threads: int = 1) -> None:
    """Holds a row group and a partition at a time. `target` is replaced only with a whole file."""
    with pq.ParquetFile(source, pre_buffer=False) as file, tempfile.TemporaryDirectory(dir=target.parent) as folder:
        batches = pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches())
        answers = mullion.select_stream(batches, keys, text, threads)
        draft = Path(folder) / target.name
        with pq.ParquetWriter(draft, answers.schema) as writer:
            for batch in answers:
                writer.write_batch(batch)
        draft.replace(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "query", help="such as: *, avg(price) over (partition by symbol order by time rows 99 preceding)"
    )
    parser.add_argument("--key", action="append", required=True, help="a column it is sorted by; may be repeated")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the .parquet file to write")
    parser.add_argument("--threads", type=int, default=0, help="default: every core")
    options = parser.parse_args()
    try:
        stream_parquet(options.file, options.key, options.query, options.output, options.threads)
    except (mullion.Error, OSError, pa.ArrowException) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
