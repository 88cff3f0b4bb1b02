"""SQL window functions on anything that speaks Arrow: pyarrow, Polars, pandas, DuckDB."""

import ctypes
import os
from functools import cache
from pathlib import Path
from typing import Protocol

import pyarrow as pa

__all__ = ["Error", "library_path", "select"]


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
    stream = ctypes.c_void_p
    library.mullion_select.argtypes = (stream, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int, stream, _Report)
    library.mullion_select.restype = None
    return library


def select(table: ArrowStreamable, text: str, threads: int = 1) -> pa.Table:
    """Computes a select list, with any WINDOW and QUALIFY clauses, on `table`. The rows keep their order.

    `threads` is how many take part; 0 is every core. Other Python threads run meanwhile.
    """
    if not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(f"select needs a table with __arrow_c_stream__, which {type(table).__name__} lacks")
    if threads != ctypes.c_int(threads).value:
        raise Error(f"mullion: {threads} is not a number of threads")
    query = text.encode()
    capsule = table.__arrow_c_stream__()
    result = _Stream()
    errors: list[bytes] = []
    _library().mullion_select(
        _capsule_pointer(capsule, _CAPSULE_NAME),
        query,
        len(query),
        threads,
        ctypes.addressof(result),
        _Report(errors.append),
    )
    if errors:
        raise Error(errors[0].decode(errors="replace"))
    return pa.RecordBatchReader.from_stream(result).read_all()
