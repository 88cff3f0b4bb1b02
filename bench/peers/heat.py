"""One heat of the race: every engine on every query, in one process, at one thread count."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import tables
from answers import fingerprint, require_same
from engines import ENGINES, Engine, Form
from queries import QUERIES
from query import Query

# A peer's form that takes this many times as long as the fastest one cannot decide the ratio, so it runs only once.
OUT_OF_CONTENTION = 1.5
# A peer's form whose two best calls are this close has shown its time, and takes no more turns.
SETTLED = 1.02

Forms = dict[tuple[str, str], Form]
"""By engine and name."""
Times = dict[tuple[str, str], list[float]]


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


def timed(form: Form) -> tuple[float, object]:
    """Freeing the result is not timed."""
    start = time.perf_counter()
    result = form.run()
    return time.perf_counter() - start, result


def first_turn(query: Query, forms: Forms, check: bool) -> tuple[Times, str | None]:
    """Also gives the fingerprint of mullion's answer. With `check`, each answer is compared with the first."""
    times: Times = {}
    bits = first = expected = None
    for (engine, name), form in forms.items():
        taken, result = timed(form)
        times[engine, name] = [taken]
        if check or engine == "mullion":
            answer = form.answer(result)
            bits = fingerprint(answer) if engine == "mullion" else bits
            if expected is None:
                first, expected = engine, answer
            else:
                require_same(query, f"{first} against {engine} ({name})", expected, answer)
            del answer
        del result
    return times, bits


def next_turn(forms: Forms, times: Times) -> None:
    """The engines take turns, so that a slow spell of the machine falls on all of them.

    A turn after the first is two calls in a row. A virtual machine may give idle pages back to its host, and the call
    that follows a wait then pays to fetch them.
    """
    leading_peer = min((min(taken) for (engine, _), taken in times.items() if engine != "mullion"), default=0)
    for key, form in forms.items():
        best, *others = sorted(times[key])
        settled = bool(others) and others[0] <= SETTLED * best
        if key[0] == "mullion" or (best <= OUT_OF_CONTENTION * leading_peer and not settled):
            times[key] += [timed(form)[0], timed(form)[0]]


def run_query(query: Query, engines: dict[str, Engine], rows: int, repeats: int, check: bool) -> Outcome:
    forms = {(name, form.name): form for name, engine in engines.items() for form in engine.forms(query)}
    times, bits = first_turn(query, forms, check)
    for _ in range(repeats - 1):
        next_turn(forms, times)
    costs = {key: min(taken) * 1e9 / rows for key, taken in times.items()}
    print(f"  {query.name:14}", ", ".join(f"{e} ({f}) {ns:.1f}" for (e, f), ns in costs.items()), file=sys.stderr)
    fastest = {engine: min(ns for (other, _), ns in costs.items() if other == engine) for engine, _ in costs}
    return Outcome(fastest, bits)


def make_table(name: str, plan: Plan) -> pa.Table:
    return tables.flights(plan.flights) if name == "flights" else tables.GENERATED[name](plan.rows)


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
