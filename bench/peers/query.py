"""What a query of the race is, and the groups that they are summed up in."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import numpy.typing as npt
import polars as pl

Expressions = pl.Expr | list[pl.Expr]
Floats = npt.NDArray[np.float64]


class Group(Enum):
    """Each but the last has a geometric mean."""

    SHUFFLED = "Shuffled rows"
    TIME_ORDER = "Rows in time order"
    STATEMENTS = "Whole statements"
    FACTORS = "Factors on a panel"
    SERIES = "One series"
    OTHER = "In no mean"


@dataclass(frozen=True)
class OnArrays:
    """A function of a library that takes NumPy arrays, and the columns to give it."""

    library: str
    function: Callable[..., Floats]
    columns: list[str]


@dataclass(frozen=True)
class Query:
    """Every form is timed and checked, and a peer's fastest one counts."""

    name: str
    table: str
    calls: list[str]
    polars: dict[str, Expressions]
    stages: list[dict[str, pl.Expr]] = field(default_factory=list)
    """The columns that Polars adds first, a stage at a time, since it cannot nest windows."""
    try_streaming: bool = False
    """Whether Polars' streaming engine, which can spread the query over threads, is tried too."""
    duckdb: dict[str, str] = field(default_factory=dict)
    """Statements that give `id` and `r0`, besides the one made of `calls`."""
    group: Group = Group.SHUFFLED
    statement: str = ""
    """In place of `calls`: a whole statement, whose first columns tell its rows apart."""
    on_arrays: OnArrays | None = None
    """It is then the only peer."""
    tolerance: float = 1e-8
    """Most peers subtract the values that leave a frame, so their rounding errors outlast them."""
    warm_up: int = 0
    """How many of the first rows the peer has no like answer for."""

    @property
    def select_list(self) -> str:
        return ", ".join(f"{call} as r{i}" for i, call in enumerate(self.calls))


def last_rows(count: int) -> str:
    return f"rows between {count - 1} preceding and current row"
