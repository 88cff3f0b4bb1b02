"""One heat of the race: every engine on every query, in one process, at one thread count."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import tables
from answers import fingerprint, require_same
from engines import ENGINES, Engine, Form
from queries import QUERIES, Query

# A peer's form that takes this many times as long as the fastest one cannot decide the ratio, so it runs only once.
OUT_OF_CONTENTION = 1.5


@dataclass(frozen=True)
class Plan:
    rows: int
    queries: list[str]
    engines: list[str]
    repeats: int
    flights: Path


@dataclass(frozen=True)
class Outcome:
    ns_per_row: dict[str, float]
    """For each engine that runs the query."""
    fingerprint: str | None
    """Of mullion's answer."""


def seconds(form: Form) -> float:
    start = time.perf_counter()
    result = form.run()
    elapsed = time.perf_counter() - start
    del result  # Freeing it is not timed.
    return elapsed


def best_times(forms: dict[tuple[str, str], Form], repeats: int) -> dict[tuple[str, str], float]:
    """The engines take turns, so that a slow spell of the machine falls on all of them.

    A turn after the first is two calls in a row. A virtual machine may give idle pages back to its host, and the call
    that follows a wait then pays to fetch them.
    """
    best = {key: seconds(form) for key, form in forms.items()}
    for _ in range(repeats - 1):
        leading_peer = min((taken for (engine, _), taken in best.items() if engine != "mullion"), default=0)
        for key, form in forms.items():
            if key[0] == "mullion" or best[key] <= OUT_OF_CONTENTION * leading_peer:
                best[key] = min(best[key], seconds(form), seconds(form))
    return best


def check_agreement(query: Query, forms: dict[tuple[str, str], Form]) -> None:
    if len(forms) < 2:
        return
    ((first, _), reference), *others = forms.items()
    expected = reference.answer()
    for (engine, name), form in others:
        require_same(f"{query.name}, {first} against {engine} ({name})", expected, form.answer())


def run_query(query: Query, engines: dict[str, Engine], rows: int, repeats: int, check: bool) -> Outcome:
    forms = {(name, form.name): form for name, engine in engines.items() for form in engine.forms(query)}
    if check:
        check_agreement(query, forms)
    costs = {key: taken * 1e9 / rows for key, taken in best_times(forms, repeats).items()}
    print(f"  {query.name:14}", ", ".join(f"{e} ({f}) {ns:.1f}" for (e, f), ns in costs.items()), file=sys.stderr)
    fastest = {engine: min(ns for (other, _), ns in costs.items() if other == engine) for engine, _ in costs}
    ours = forms.get(("mullion", "select"))
    return Outcome(fastest, fingerprint(ours.answer()) if ours else None)


def make_table(name: str, plan: Plan) -> pa.Table:
    if name == "flights":
        return tables.flights(plan.flights)
    return {"events": tables.events, "orders": tables.orders, "pages": tables.pages}[name](plan.rows)


def run_heat(plan: Plan, threads: int, check: bool) -> dict[str, Outcome]:
    """Holds one table at a time. With `check`, every form's answer is compared row by row with the first engine's."""
    queries = [query for query in QUERIES if query.name in plan.queries]
    outcomes = {}
    for name in dict.fromkeys(query.table for query in queries):
        table = make_table(name, plan)
        print(f"{name}: {table.num_rows:,} rows, threads={threads}, ns a row", file=sys.stderr)
        engines = {engine: kind(name, table, threads) for engine, kind in ENGINES.items() if engine in plan.engines}
        for query in queries:
            if query.table == name:
                outcomes[query.name] = run_query(query, engines, table.num_rows, plan.repeats, check)
        del table, engines
    return outcomes
