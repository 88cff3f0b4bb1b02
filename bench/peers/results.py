"""The ratios of a finished race, and its Markdown tables."""

import platform
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import bottleneck
import duckdb
import polars as pl
from heat import Outcome, Plan
from queries import QUERIES, Query


@dataclass(frozen=True)
class Results:
    plan: Plan
    heats: dict[int, dict[str, Outcome]]
    """By thread count, then by query."""

    @property
    def groups(self) -> dict[str | None, list[Query]]:
        """The queries by the geometric mean that they enter. Those that enter none come last."""
        asked = sorted((q for q in QUERIES if q.name in self.plan.queries), key=lambda q: q.mean is None)
        return {mean: [q for q in asked if q.mean == mean] for mean in dict.fromkeys(q.mean for q in asked)}

    def cost(self, threads: int, query: Query, engine: str) -> float | None:
        return self.heats[threads][query.name].ns_per_row.get(engine)

    def ratio(self, threads: int, query: Query) -> float | None:
        """How many times as fast as the faster peer mullion is."""
        peers = dict(self.heats[threads][query.name].ns_per_row)
        ours = peers.pop("mullion", None)
        return min(peers.values()) / ours if ours and peers else None

    def mean(self, threads: int, group: str) -> float | None:
        ratios = [ratio for q in self.groups[group] if (ratio := self.ratio(threads, q))]
        return statistics.geometric_mean(ratios) if ratios else None

    def speed_up(self, threads: int, query: Query) -> float | None:
        """Of mullion over itself on one thread."""
        alone, together = self.cost(1, query, "mullion"), self.cost(threads, query, "mullion")
        return alone / together if alone and together else None

    @property
    def setting(self) -> str:
        peers = f"DuckDB {duckdb.__version__}, Polars {pl.__version__}, bottleneck {bottleneck.__version__}"
        return f"{self.plan.rows:,} generated rows; {peers}; {processor()}"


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


def heat_table(results: Results, threads: int) -> list[str]:
    engines = results.plan.engines
    with_speed_up = threads > 1 and 1 in results.heats

    def query_line(query: Query) -> str:
        costs = [results.cost(threads, query, engine) for engine in engines]
        cells = [f"`{query.name}`", *(f"{cost:,.1f}" if cost else "" for cost in costs)]
        cells.append(ratio_cell(results.ratio(threads, query)))
        if with_speed_up:
            cells.append(ratio_cell(results.speed_up(threads, query)))
        return line(cells)

    headings = [f"{threads_label(threads)}, ns a row", *engines, "Times as fast as the faster peer"]
    alignments = ["---", *["--:"] * len(engines), "--:"]
    if with_speed_up:
        headings.append("mullion's speed-up")
        alignments.append("--:")
    lines = [line(headings), line(alignments)]
    for group, queries in results.groups.items():
        lines += [query_line(query) for query in queries]
        if group and (mean := results.mean(threads, group)):
            cells = [f"**Geometric mean of the {group}**", *[""] * len(engines), ratio_cell(mean)]
            lines.append(line(cells + [""] * (len(headings) - len(cells))))
    return lines


def markdown(results: Results) -> str:
    tables = ["\n".join(heat_table(results, threads)) for threads in sorted(results.heats)]
    return "\n\n".join([*tables, f"{results.setting}."]) + "\n"
