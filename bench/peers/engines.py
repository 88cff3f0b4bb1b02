"""How each engine takes a table and runs a query."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
from query import Expressions, Group, Query

import mullion


@dataclass(frozen=True)
class Form:
    """One way for an engine to run a query."""

    name: str
    run: Callable[[], object]
    """What is timed."""
    answer: Callable[[Any], pa.Table]
    """From what `run` gave: one column for each call, with its rows in input order; or a statement's rows, sorted."""


def in_sorted_order(result: pa.Table) -> pa.Table:
    return result.sort_by([(name, "ascending") for name in result.column_names])


class Engine(Protocol):
    def __init__(self, name: str, table: pa.Table, threads: int) -> None:
        """Loads the table, which is not timed."""

    def forms(self, query: Query) -> list[Form]: ...


class Mullion:
    """Reads the Arrow table as it is, and is timed from there to an Arrow result."""

    def __init__(self, name: str, table: pa.Table, threads: int) -> None:
        self.select = partial(mullion.select, table, threads=threads)

    def forms(self, query: Query) -> list[Form]:
        run = partial(self.select, query.statement or query.select_list)
        return [Form("select", run, in_sorted_order if query.statement else lambda result: result)]


class DuckDB:
    """Works on its own copy of the table, and is timed only reducing the result, in any order. Both favour it."""

    def __init__(self, name: str, table: pa.Table, threads: int) -> None:
        if "id" not in table.column_names:
            table = table.append_column("id", pa.array(np.arange(table.num_rows)))
        self.database = duckdb.connect(config={"threads": threads})
        self.database.execute("set enable_progress_bar = false")
        self.database.from_arrow(table).create(name)

    def forms(self, query: Query) -> list[Form]:
        if query.on_arrays or query.group is Group.FACTORS:
            return []
        if query.statement:
            reduced = partial(self.fetch, f"select max(columns(*)) from ({query.statement})")
            return [Form("statement", reduced, lambda _: in_sorted_order(self.fetch(query.statement)))]
        statements = {"window": f"select id, {query.select_list} from {query.table}", **query.duckdb}
        maxima = ", ".join(f"max(r{i})" for i in range(len(query.calls)))
        return [
            Form(name, partial(self.fetch, f"select {maxima} from ({sql})"), partial(self.in_input_order, sql))
            for name, sql in statements.items()
        ]

    def fetch(self, sql: str) -> pa.Table:
        return self.database.execute(sql).to_arrow_table()

    def in_input_order(self, sql: str, _reduced: pa.Table) -> pa.Table:
        result = self.fetch(sql).combine_chunks()
        position = np.empty(result.num_rows, dtype=np.int64)
        position[result["id"].to_numpy()] = np.arange(result.num_rows)
        return result.drop_columns("id").take(position)


class Polars:
    """Works on its own data frame. Its thread count was fixed when the process started."""

    def __init__(self, name: str, table: pa.Table, threads: int) -> None:
        if pl.thread_pool_size() != threads:
            raise RuntimeError(f"Polars has {pl.thread_pool_size()} threads, not {threads}")
        self.frame = pl.DataFrame(table).rechunk()

    def forms(self, query: Query) -> list[Form]:
        forms = [self.form(query, name, expressions, "in-memory") for name, expressions in query.polars.items()]
        if query.try_streaming:
            forms += [self.form(query, "streaming", expressions, "streaming") for expressions in query.polars.values()]
        return forms

    def form(self, query: Query, name: str, results: Expressions, engine: Literal["in-memory", "streaming"]) -> Form:
        def run() -> pl.DataFrame:
            frame = self.frame.lazy()
            for stage in query.stages:
                frame = frame.with_columns(**stage)
            return frame.select(results).collect(engine=engine)

        return Form(name, run, lambda result: result.unnest(pl.selectors.struct()).to_arrow())


class ArrayLibrary:
    """Works on NumPy arrays, always on one thread. It adds and subtracts, so its results drift."""

    library: str

    def __init__(self, name: str, table: pa.Table, threads: int) -> None:
        self.table = table

    def forms(self, query: Query) -> list[Form]:
        if not query.on_arrays or query.on_arrays.library != self.library:
            return []
        run = partial(query.on_arrays.function, *(self.table[name].to_numpy() for name in query.on_arrays.columns))
        return [Form("arrays", run, lambda result: pa.table({"r0": pa.array(result, from_pandas=True)}))]


class Bottleneck(ArrayLibrary):
    library = "bottleneck"


class TaLib(ArrayLibrary):
    library = "TA-Lib"


ENGINES: dict[str, type[Engine]] = {
    "mullion": Mullion,
    "DuckDB": DuckDB,
    "Polars": Polars,
    "bottleneck": Bottleneck,
    "TA-Lib": TaLib,
}
