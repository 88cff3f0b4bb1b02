"""SQL window functions on anything that speaks Arrow: pyarrow, Polars, pandas, DuckDB."""

import ctypes
import datetime as dt
import json
import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Protocol
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

__all__ = ["NULL_ORDERS", "Error", "library_path", "select", "select_stream"]

NULL_ORDERS = ("lowest", "highest", "last")


class Error(Exception):
    """A query or a table that mullion refuses. The message names the cause."""


class ArrowStreamable(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


# The C interface

_STREAM_CAPSULE = b"arrow_array_stream"
_SCHEMA_CAPSULE = b"arrow_schema"
_DICTIONARY_ORDERED = 1
_Report = ctypes.CFUNCTYPE(None, ctypes.c_char_p)
_Release = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_GetSchema = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_FindZone = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class _Schema(ctypes.Structure):
    """An ArrowSchema."""

    _fields_ = (
        ("format", ctypes.c_char_p),
        ("name", ctypes.c_char_p),
        ("metadata", ctypes.c_void_p),
        ("flags", ctypes.c_int64),
        ("n_children", ctypes.c_int64),
        ("children", ctypes.POINTER(ctypes.c_void_p)),
        ("dictionary", ctypes.c_void_p),
        ("release", _Release),
        ("private_data", ctypes.c_void_p),
    )

    def __arrow_c_schema__(self) -> object:
        return _new_capsule(ctypes.addressof(self), _SCHEMA_CAPSULE, None)

    def parts(self) -> list["_Schema"]:
        return [_Schema.from_address(self.children[i]) for i in range(self.n_children)]


class _Stream(ctypes.Structure):
    """An ArrowArrayStream."""

    get_schema: Any
    _fields_ = (
        ("get_schema", ctypes.c_void_p),
        ("get_next", ctypes.c_void_p),
        ("get_last_error", ctypes.c_void_p),
        ("release", _Release),
        ("private_data", ctypes.c_void_p),
    )

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _new_capsule(ctypes.addressof(self), _STREAM_CAPSULE, None)

    @staticmethod
    def of(source: ArrowStreamable) -> "_Stream":
        capsule = source.__arrow_c_stream__()
        stream = _Stream.from_address(_capsule_pointer(capsule, _STREAM_CAPSULE))
        stream.owner = capsule
        return stream

    def schema(self) -> pa.Schema:
        """With no fields if pyarrow cannot read it, as with some of Polars' types."""
        schema = _Schema()
        with suppress(pa.ArrowException):
            if _GetSchema(self.get_schema)(ctypes.addressof(self), ctypes.addressof(schema)) == 0:
                return pa.schema(schema)
        return pa.schema([])

    def edit_schema(self, edit: Callable[[_Schema], None]) -> None:
        """Has `edit` change the schema that a consumer gets, which must ask for it while this object lives."""
        original = _GetSchema(self.get_schema)

        def get_schema(stream: int, schema: int) -> int:
            if (code := int(original(stream, schema))) == 0:
                edit(_Schema.from_address(schema))
            return code

        self.editor = _GetSchema(get_schema)
        self.get_schema = ctypes.cast(self.editor, ctypes.c_void_p)


class _Result(_Stream):
    """It is released with this object, unless a consumer has moved it out."""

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
        ("find_zone", _FindZone),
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


# Time zones

# The short names that Spark takes from Java.
# fmt: off
_SPARK_ZONES = {
    "ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
    "ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "EST": "-05:00", "HST": "-10:00",
    "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia",
    "MST": "-07:00", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
    "PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
    "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}
# fmt: on


def _rules(name: str) -> dt.tzinfo:
    """A zone's name, or an offset, as Spark spells them."""
    spelled = _SPARK_ZONES.get(name, name)
    fixed = re.fullmatch(r"Z|UTC?|(?:UTC?|GMT)?([-+])(\d\d?)(?::([0-5]?\d)(?::([0-5]\d))?)?", spelled)
    fixed = fixed or re.fullmatch(r"(?:UTC?|GMT)?([-+])(\d\d?)([0-5]\d)([0-5]\d)?", spelled)
    try:
        if not fixed:
            return ZoneInfo(spelled)
        sign, hours, minutes, seconds = fixed.groups("0")
        offset = dt.timedelta(hours=int(hours), minutes=int(minutes), seconds=int(seconds))
        return dt.timezone(-offset if sign == "-" else offset)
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


def _find_zone(name: bytes) -> int | None:
    try:
        return ctypes.addressof(_zone(name.decode(errors="replace")))
    except Error:  # The library's own message names the column.
        return None


# What pandas, DuckDB and Polars do not say in plain Arrow


def _pandas_notes(schema: pa.Schema) -> Any:
    return json.loads((schema.metadata or {}).get(b"pandas", "{}"))


def _with_range_index(stream: _Stream, row_count: int | None) -> _Stream:
    """pandas keeps a RangeIndex in its notes alone. It becomes a column, as any other index is, to move with its rows.

    The default one, which has no name and counts from 0, is left out.
    """
    notes = _pandas_notes(stream.schema())
    index = next((index for index in notes.get("index_columns", []) if isinstance(index, dict)), None)
    if index is None or (index["name"], index["start"], index["step"]) == (None, 0, 1):
        return stream
    labels = range(index["start"], index["stop"], index["step"])
    if row_count not in (None, len(labels)):  # pandas too ignores a note of another length.
        return stream

    reader = pa.RecordBatchReader.from_stream(stream)
    named = index["name"] is not None and str(index["name"]) not in reader.schema.names
    name = str(index["name"]) if named else "__index_level_0__"
    note = {"name": index["name"], "field_name": name, "pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    notes |= {"index_columns": [name], "columns": [*notes["columns"], note]}
    metadata = {**reader.schema.metadata, b"pandas": json.dumps(notes)}
    schema = reader.schema.append(pa.field(name, pa.int64())).with_metadata(metadata)

    def batches() -> Iterator[pa.RecordBatch]:
        rows = 0
        for batch in reader:
            steps = pa.repeat(labels.step, batch.num_rows)
            column = pc.cumulative_sum(steps, start=labels.start + (rows - 1) * labels.step)
            yield pa.RecordBatch.from_arrays([*batch.columns, column], schema=schema)
            rows += batch.num_rows
        if rows not in (0, len(labels)):
            raise Error(f"pandas noted an index of {len(labels)} rows, but there are {rows}: remove the metadata")

    return _Stream.of(pa.RecordBatchReader.from_batches(schema, batches()))


def _without_unnamed_index(stream: _Stream, text: str) -> _Stream:
    """A slice or a filter leaves pandas' rows with labels that nobody asked for, and that would tell equal rows apart.

    So a statement that merges equal rows has them only if it names them.
    """
    merges_rows = re.search(r"(?i)(^|\bselect)\s*distinct\b|\bgroup\s+by\s+all\b", text)
    levels = _pandas_notes(stream.schema()).get("index_columns", []) if merges_rows else []
    unnamed = [level for level in levels if str(level).startswith("__index_level_") and level not in text.lower()]
    if not unnamed:
        return stream
    reader = pa.RecordBatchReader.from_stream(stream)
    kept = [i for i, name in enumerate(reader.schema.names) if name not in unnamed]
    schema = pa.schema([reader.schema[i] for i in kept], reader.schema.metadata)
    return _Stream.of(pa.RecordBatchReader.from_batches(schema, (batch.select(kept) for batch in reader)))


def _with_pandas_notes(result: pa.Schema, source: pa.Schema) -> pa.Schema:
    """Gives the result those of pandas' notes on the source that hold for it: where a name still has its type."""
    notes = _pandas_notes(source)
    if "columns" not in notes:
        return result
    before = {field.name: field.type for field in source}
    kept = set(result.names) - {field.name for field in result if before.get(field.name) != field.type}
    notes["columns"] = [note for note in notes["columns"] if note.get("field_name", note["name"]) in kept]
    indexes = [index for index in notes["index_columns"] if isinstance(index, str)]
    notes["index_columns"] = [index for index in indexes if index in kept]

    # pyarrow parses labels back from their text, which works for a few types, and not for a name that was no label.
    kinds = [level["pandas_type"] for level in notes.get("column_indexes", [])]
    parsed = all(re.fullmatch(r"unicode|bytes|decimal|(u?int|float)\d+|datetime.*", kind) for kind in kinds)
    added = set(result.names) - set(notes["index_columns"]) - (set(before) - set(indexes))
    if not parsed or (added and kinds != ["unicode"]):
        notes["column_indexes"] = []
    return result.with_metadata({**(result.metadata or {}), b"pandas": json.dumps(notes)})


def _order_enums(relation: Any, stream: _Stream) -> None:
    """DuckDB sorts an ENUM by position, but sends it as a dictionary with no order."""
    enums = [kind.id == "enum" for kind in relation.types]

    def edit(schema: _Schema) -> None:
        for column, is_enum in zip(schema.parts(), enums, strict=False):
            column.flags |= _DICTIONARY_ORDERED if is_enum else 0

    stream.edit_schema(edit)


_WIDE_INTEGERS = (b"_pli128", b"_plu128")
_WHOLE_DECIMAL = b"d:38,0"


def _leaves(array: pa.Array) -> Iterator[pa.Array]:
    """The columns of plain values within the structs and lists of Polars."""
    if array.type.num_fields == 0:
        yield array
    else:
        for part in array.flatten() if pa.types.is_struct(array.type) else [array.flatten()]:
            yield from _leaves(part)


def _read(result: _Stream) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    """pyarrow has no 128-bit integers, so those of Polars become decimals, which lie in memory alike."""
    formats: list[list[bytes]] = []  # Of each column's leaves.

    def retype(schema: _Schema) -> list[bytes]:
        if schema.n_children > 0:
            return [leaf for part in schema.parts() for leaf in retype(part)]
        if (given := schema.format) in _WIDE_INTEGERS:
            schema.format = _WHOLE_DECIMAL
        return [given]

    result.edit_schema(lambda schema: formats.extend(map(retype, schema.parts())))
    reader = pa.RecordBatchReader.from_stream(result)
    wide = [i for i, leaves in enumerate(formats) if any(leaf in _WIDE_INTEGERS for leaf in leaves)]

    def batches() -> Iterator[pa.RecordBatch]:
        try:
            for batch in reader:
                for i in wide:
                    for given, values in zip(formats[i], _leaves(batch.column(i)), strict=True):
                        if given in _WIDE_INTEGERS and not _fit_decimals(values, signed=given == b"_pli128"):
                            name = batch.schema.names[i]
                            raise Error(f"mullion: {name!r} has an integer of 39 digits: cast it to text in Polars")
                yield batch
        except (OSError, pa.ArrowException) as error:
            raise Error(str(error)) from None

    return reader.schema, batches()


def _fit_decimals(values: pa.Array, signed: bool) -> bool:
    low, high = (end.as_py() or 0 for end in pc.min_max(values).values())
    return bool((-(10**38) if signed else -1) < low and high < 10**38)


# Running a statement


def _run(
    source: ArrowStreamable, keys: Sequence[str] | None, text: str, threads: int, nulls: str, time_zone: str | None
) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    if not hasattr(source, "__arrow_c_stream__"):
        raise TypeError(f"select needs a table with __arrow_c_stream__, which {type(source).__name__} lacks")
    if threads != ctypes.c_int(threads).value:
        raise Error(f"mullion: {threads} is not a number of threads")
    if nulls not in NULL_ORDERS:
        raise Error(f"mullion: nulls is {nulls!r}, but must be one of {', '.join(NULL_ORDERS)}")
    encoded = text.encode()
    query = _Query(encoded, len(encoded), threads, NULL_ORDERS.index(nulls), find_zone=_FindZone(_find_zone))
    if time_zone is not None:
        query.zone = ctypes.pointer(_zone(time_zone))
    if keys is not None:
        query.keys = (ctypes.c_char_p * (len(keys) + 1))(*(key.encode() for key in keys))

    stream = _with_range_index(
        _Stream.of(source), len(source) if isinstance(source, pa.Table | pa.RecordBatch) else None
    )
    stream = _without_unnamed_index(stream, text)
    given = stream.schema()
    if type(source).__name__ == "DuckDBPyRelation":
        _order_enums(source, stream)

    result = _Result()
    errors: list[bytes] = []
    _library().mullion_run(ctypes.addressof(stream), query, result, _Report(errors.append))
    if errors:
        raise Error(errors[0].decode(errors="replace"))
    schema, batches = _read(result)
    return _with_pandas_notes(schema, given), batches


def select(
    table: ArrowStreamable, text: str, threads: int = 1, *, nulls: str = "lowest", time_zone: str | None = None
) -> pa.Table:
    """Runs one SQL statement, or a bare select list, on `table`. The rows keep their order until an ORDER BY.

    `threads` is how many take part; 0 is every core. Other Python threads run meanwhile. `nulls` is where a sort key
    puts them: "lowest" as in Spark, "highest" as in PostgreSQL, or "last" as in DuckDB. `time_zone` is the session's;
    without one, each column of timestamps is read on the clocks of its own zone.
    """
    schema, batches = _run(table, None, text, threads, nulls, time_zone)
    return pa.Table.from_batches(batches, schema)


def select_stream(
    source: ArrowStreamable,
    keys: Sequence[str],
    text: str,
    threads: int = 1,
    *,
    nulls: str = "lowest",
    time_zone: str | None = None,
) -> pa.RecordBatchReader:
    """`select` on batches that are sorted by the columns `keys`, holding one partition and one batch.

    A statement that could depend on rows of two partitions is refused at once. Rows out of order raise `Error` when the
    reader gets to them.
    """
    if isinstance(keys, str):
        raise TypeError(f"keys must be a list of names, such as [{keys!r}]")
    return pa.RecordBatchReader.from_batches(*_run(source, keys, text, threads, nulls, time_zone))
