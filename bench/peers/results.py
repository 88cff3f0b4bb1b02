"""The ratios of a finished race, and its Markdown tables."""

import platform
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import bottleneck
import duckdb
import polars as pl
import talib
from heat import Outcome, Plan
from queries import QUERIES
from query import Group, Query


@dataclass(frozen=True)
class Results:
    plan: Plan
    heats: dict[int, dict[str, Outcome]]
    """By thread count, then by query."""

    @property
    def groups(self) -> dict[Group, list[Query]]:
        asked = {group: [q for q in QUERIES if q.group is group and q.name in self.plan.queries] for group in Group}
        return {group: queries for group, queries in asked.items() if queries}

    def cost(self, threads: int, query: Query, engine: str) -> float | None:
        return self.heats[threads][query.name].ns_per_row.get(engine)

    def ratio(self, threads: int, query: Query) -> float | None:
        """How many times as fast as the faster peer mullion is."""
        peers = dict(self.heats[threads][query.name].ns_per_row)
        ours = peers.pop("mullion", None)
        return min(peers.values()) / ours if ours and peers else None

    def mean(self, threads: int, group: Group) -> float | None:
        ratios = [ratio for q in self.groups[group] if (ratio := self.ratio(threads, q))]
        return statistics.geometric_mean(ratios) if ratios and group is not Group.OTHER else None

    def speed_up(self, threads: int, query: Query) -> float | None:
        """Of mullion over itself on one thread."""
        alone, together = self.cost(1, query, "mullion"), self.cost(threads, query, "mullion")
        return alone / together if alone and together else None

    @property
    def setting(self) -> str:
        peers = {"DuckDB": duckdb, "Polars": pl, "bottleneck": bottleneck, "TA-Lib": talib}
        versions = ", ".join(f"{name} {module.__version__}" for name, module in peers.items())
        return f"{self.plan.rows:,} generated rows; {versions}; {processor()}"


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0]}, {len(names)} cores" if names else platform.machine()


def threads_label(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def ratio_cell(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.2f}"


def columns(results: Results, group: Group, threads: int) -> list[list[str]]:
    """Each is a heading, a cell for each query, and one for the mean."""
    queries = results.groups[group]
    made: list[list[str]] = []
    for engine in results.plan.engines:
        costs = [results.cost(threads, query, engine) for query in queries]
        if any(costs):
            heading = engine if made else f"{threads_label(threads)}: {engine}"
            made.append([heading, *(f"{cost:,.1f}" if cost else "" for cost in costs), ""])
    ratios = [*(results.ratio(threads, query) for query in queries), results.mean(threads, group)]
    made.append(["Times as fast", *map(ratio_cell, ratios)])
    if threads > 1 and 1 in results.heats:
        made.append(["Speed-up", *(ratio_cell(results.speed_up(threads, query)) for query in queries), ""])
    return made


def group_table(results: Results, group: Group) -> str:
    names = ["ns a row", *(f"`{query.name}`" for query in results.groups[group]), "**Geometric mean**"]
    figures = [column for threads in sorted(results.heats) for column in columns(results, group, threads)]
    headings, *rows, means = zip(names, *figures, strict=True)
    lines = [headings, ["---", *["--:"] * len(figures)], *rows, *([means] if any(means[1:]) else [])]
    return "\n".join([f"### {group.value}", "", *map(line, lines)])


def markdown(results: Results) -> str:
    key = '"Times as fast" sets mullion against the faster peer, and "speed-up" against itself on one thread.'
    return (
        "\n\n".join([f"{results.setting}.\n{key}", *(group_table(results, group) for group in results.groups)]) + "\n"
    )
