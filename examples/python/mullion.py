"""SQL window functions on anything that speaks Arrow: pyarrow, Polars, pandas, DuckDB."""

import ctypes
import datetime as dt
import json
import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol
from zoneinfo import ZoneInfo

import pyarrow as pa

__all__ = ["NULL_ORDERS", "Error", "library_path", "select", "select_stream"]

NULL_ORDERS = ("lowest", "highest", "last")


class Error(Exception):
    """A query or a table that mullion refuses. The message names the cause."""


class ArrowStreamable(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


_CAPSULE_NAME = b"arrow_array_stream"
_Report = ctypes.CFUNCTYPE(None, ctypes.c_char_p)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class _Stream(ctypes.Structure):
    """An ArrowArrayStream, which is released with this object unless a consumer has moved it out."""

    _fields_ = (
        ("get_schema", ctypes.c_void_p),
        ("get_next", ctypes.c_void_p),
        ("get_last_error", ctypes.c_void_p),
        ("release", ctypes.CFUNCTYPE(None, ctypes.c_void_p)),
        ("private_data", ctypes.c_void_p),
    )

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _new_capsule(ctypes.addressof(self), _CAPSULE_NAME, None)

    def __del__(self) -> None:
        if self.release:
            self.release(ctypes.addressof(self))


class _Zone(ctypes.Structure):
    _fields_ = (
        ("count", ctypes.c_size_t),
        ("begins", ctypes.POINTER(ctypes.c_int64)),
        ("offsets", ctypes.POINTER(ctypes.c_int64)),
    )


class _Query(ctypes.Structure):
    _fields_ = (
        ("text", ctypes.c_char_p),
        ("size", ctypes.c_size_t),
        ("threads", ctypes.c_int),
        ("nulls", ctypes.c_int),
        ("zone", ctypes.POINTER(_Zone)),
        ("keys", ctypes.POINTER(ctypes.c_char_p)),
    )


def library_path() -> Path:
    """The shared library: beside this file, or else at $MULLION_LIBRARY, or else where `build` puts it by default."""
    here = Path(__file__).resolve().parent
    if (here / "libmullion.so").exists():
        return here / "libmullion.so"
    return Path(os.environ.get("MULLION_LIBRARY", here.parent.parent / "build/python/libmullion.so"))


@cache
def _library() -> ctypes.CDLL:
    path = library_path()
    if not path.exists():
        raise Error(f"mullion: there is no library at {path}: make it with examples/python/build")
    library = ctypes.CDLL(str(path))
    library.mullion_run.argtypes = (ctypes.c_void_p, ctypes.POINTER(_Query), ctypes.POINTER(_Stream), _Report)
    library.mullion_run.restype = None
    return library


def _rules(name: str) -> dt.tzinfo:
    """A zone's name, or an offset as Spark spells it."""
    try:
        if fixed := re.fullmatch(r"Z|(?:UTC|GMT|UT)?([-+])(\d\d?)(?::?([0-5]\d))?", name):
            offset = dt.timedelta(hours=int(fixed[2] or 0), minutes=int(fixed[3] or 0))
            return dt.timezone(-offset if fixed[1] == "-" else offset)
        return ZoneInfo(name)
    except (LookupError, OSError, ValueError):
        raise Error(f"mullion: {name!r} is no time zone: give a name such as Europe/Paris, or +05:30") from None


@cache  # Streams borrow a zone, so none is ever dropped.
def _zone(name: str) -> _Zone:
    """zoneinfo lists no changes, so they are searched for. No two lie within three days, and none before 1800."""
    rules, step = _rules(name), 3 * 86_400
    epoch = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
    first, last = (int((epoch.replace(year=year) - epoch).total_seconds()) for year in (1800, 2500))

    def offset_at(second: int) -> int:
        offset = (epoch + dt.timedelta(seconds=second)).astimezone(rules).utcoffset()
        return int(offset.total_seconds()) if offset else 0

    begins, offsets = [first], [offset_at(first)]
    for start in range(first, last, step):
        seconds = range(start + 1, min(start + step + 1, last))
        if (offset := offset_at(seconds[-1])) != offsets[-1]:
            begins.append(seconds[bisect_left(seconds, True, key=lambda second: offset_at(second) != offsets[-1])])
            offsets.append(offset)
    numbers = ctypes.c_int64 * len(begins)
    return _Zone(len(begins), numbers(*begins), numbers(*offsets))


def _run(
    source: ArrowStreamable, keys: Sequence[str] | None, text: str, threads: int, nulls: str, time_zone: str
) -> pa.RecordBatchReader:
    if not hasattr(source, "__arrow_c_stream__"):
        raise TypeError(f"select needs a table with __arrow_c_stream__, which {type(source).__name__} lacks")
    if threads != ctypes.c_int(threads).value:
        raise Error(f"mullion: {threads} is not a number of threads")
    if nulls not in NULL_ORDERS:
        raise Error(f"mullion: nulls is {nulls!r}, but must be one of {', '.join(NULL_ORDERS)}")
    encoded = text.encode()
    query = _Query(encoded, len(encoded), threads, NULL_ORDERS.index(nulls))
    if time_zone != "UTC":
        query.zone = ctypes.pointer(_zone(time_zone))
    if keys is not None:
        query.keys = (ctypes.c_char_p * (len(keys) + 1))(*(key.encode() for key in keys))
    capsule = source.__arrow_c_stream__()
    result = _Stream()
    errors: list[bytes] = []
    _library().mullion_run(_capsule_pointer(capsule, _CAPSULE_NAME), query, result, _Report(errors.append))
    if errors:
        raise Error(errors[0].decode(errors="replace"))
    return pa.RecordBatchReader.from_stream(result)


def _true_metadata(schema: pa.Schema) -> dict[bytes, bytes] | None:
    """The input's metadata, less what pandas or Spark would misread: their notes on columns that have changed."""
    metadata = dict(schema.metadata or {})
    metadata.pop(b"org.apache.spark.sql.parquet.row.metadata", None)
    if b"pandas" in metadata:
        from pyarrow.pandas_compat import get_logical_type

        notes = json.loads(metadata[b"pandas"])
        kinds = {field.name: get_logical_type(field.type) for field in schema}
        stale = [
            note for note in notes["columns"] if kinds.get(note.get("field_name")) not in (None, note["pandas_type"])
        ]
        if stale:
            notes["columns"] = [note for note in notes["columns"] if note not in stale]
            names = [note["field_name"] for note in stale]
            notes["index_columns"] = [index for index in notes["index_columns"] if index not in names]
            metadata[b"pandas"] = json.dumps(notes).encode()
    return metadata or None


def select(
    table: ArrowStreamable, text: str, threads: int = 1, *, nulls: str = "lowest", time_zone: str = "UTC"
) -> pa.Table:
    """Runs one SQL statement, or a bare select list, on `table`. The rows keep their order until an ORDER BY.

    `threads` is how many take part; 0 is every core. Other Python threads run meanwhile. `nulls` is where a sort key
    puts them: "lowest" as in Spark, "highest" as in PostgreSQL, or "last" as in DuckDB. `time_zone` is the session's.
    """
    result = _run(table, None, text, threads, nulls, time_zone).read_all()
    return result.replace_schema_metadata(_true_metadata(result.schema)) if result.schema.metadata else result


def select_stream(
    source: ArrowStreamable,
    keys: Sequence[str],
    text: str,
    threads: int = 1,
    *,
    nulls: str = "lowest",
    time_zone: str = "UTC",
) -> pa.RecordBatchReader:
    """`select` on batches that are sorted by the columns `keys`, holding one partition and one batch.

    A statement that could depend on rows of two partitions is refused at once. Rows out of order raise `Error` when the
    reader gets to them.
    """
    if isinstance(keys, str):
        raise TypeError(f"keys must be a list of names, such as [{keys!r}]")
    answers = _run(source, keys, text, threads, nulls, time_zone)
    metadata = _true_metadata(answers.schema)

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            yield from answers
        except (OSError, pa.ArrowException) as error:
            raise Error(str(error)) from None

    return pa.RecordBatchReader.from_batches(pa.schema(list(answers.schema), metadata), batches())
