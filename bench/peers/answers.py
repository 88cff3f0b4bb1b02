"""Whether two engines gave the same answer."""

import hashlib

import numpy as np
import numpy.typing as npt
import polars as pl
import pyarrow as pa
from query import Query


class Disagreement(Exception):
    """A race between engines that give different answers would mean nothing."""


def numbers(column: pa.ChunkedArray) -> npt.NDArray[np.float64]:
    """With 0 under each null, and for text a hash that a double holds exactly."""
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        column = pa.chunked_array([(pl.Series(column).hash() % 2**52).to_arrow()])
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.int32() if column.type.bit_width == 32 else pa.int64())
    return np.asarray(column.cast(pa.float64()).fill_null(0))


def require_same(query: Query, what: str, expected: pa.Table, actual: pa.Table) -> None:
    """Row by row: the same nulls, equal integers, and floats that differ by rounding at most."""
    what = f"{query.name}, {what}"
    if expected.shape != actual.shape:
        raise Disagreement(f"{what}: the shapes are {expected.shape} and {actual.shape}")
    for call, (ours, theirs) in enumerate(zip(expected.columns, actual.columns, strict=True), start=1):
        tolerance = query.tolerance if pa.types.is_floating(ours.type) else 0
        differs = ~np.isclose(numbers(ours), numbers(theirs), rtol=tolerance, atol=tolerance)
        differs |= np.asarray(ours.is_null()) != np.asarray(theirs.is_null())
        differs[: query.warm_up] = False
        if differs.any():
            row = int(differs.argmax())
            first = f"first in row {row}: {ours[row]} and {theirs[row]}"
            raise Disagreement(f"{what}: call {call} differs in {differs.sum():,} of the rows, {first}")


def fingerprint(answer: pa.Table) -> str:
    """Equal only for answers with the same bits."""
    digest = hashlib.sha256()
    for column in answer.columns:
        digest.update(numbers(column).data)
        digest.update(np.asarray(column.is_null()).data)
    return digest.hexdigest()
