"""Races mullion against DuckDB, Polars, bottleneck and TA-Lib on the same tables, and checks their answers."""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import chart
import tables
from answers import Disagreement
from engines import ENGINES
from heat import Outcome, Plan, run_heat
from queries import QUERIES
from results import Results, markdown

ROOT = Path(__file__).resolve().parents[2]
DOWNLOADED_FLIGHTS = ROOT / "build/flights-3m.parquet"
EXPORTED_FLIGHTS = ROOT / "build/flights.csv"
START, END = "<!-- race -->", "<!-- /race -->"


def count(text: str) -> int:
    number = float(text)
    if not 1 <= number < 2**31:
        raise ValueError(text)
    return int(number)


def counts(text: str) -> list[int]:
    return sorted({count(each) for each in text.split(",")})


def engine_names(text: str) -> list[str]:
    asked = set(text.lower().split(","))
    if unknown := asked - {name.lower() for name in ENGINES}:
        raise argparse.ArgumentTypeError(f"no engine is named {min(unknown)}; there are: {', '.join(ENGINES)}")
    return [name for name in ENGINES if name.lower() in asked]


def parse_arguments() -> argparse.Namespace:
    names = [query.name for query in QUERIES]
    parser = argparse.ArgumentParser(prog="bench/race", description=__doc__)
    add = parser.add_argument
    add("queries", nargs="*", metavar="QUERY", default=names, help=f"all by default: {', '.join(names)}")
    add("--rows", type=count, default="1e7", help="of the generated tables (default: %(default)s)")
    add("--threads", type=counts, default="1,2", help="a heat is run at each count (default: %(default)s)")
    add("--engines", type=engine_names, default=",".join(ENGINES).lower(), help="(default: %(default)s)")
    add("--repeats", type=count, default="3", help="turns for each engine; the best call counts (default: %(default)s)")
    add("--flights", type=Path, metavar="FILE", help="flights-3m.parquet (default: taken from vega-datasets with npm)")
    add("--export-flights", action="store_true", help="only save the flights table for bench/run")
    add("--publish", action="store_true", help="write docs/race.svg and the tables in docs/performance.md")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.queries) - set(names):
        parser.error(f"no query is named {min(unknown)}; there are: {', '.join(names)}")
    if arguments.flights and not arguments.flights.is_file():
        parser.error(f"there is no file {arguments.flights}")
    if arguments.publish and (set(arguments.queries) != set(names) or len(arguments.engines) < len(ENGINES)):
        parser.error("--publish needs every query and every engine")
    return arguments


def download_flights() -> None:
    """The data states no licence, so the project does not hold a copy."""
    print("mullion: getting the flights table with npm pack vega-datasets", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        try:
            subprocess.run(
                ["npm", "pack", "--silent", "vega-datasets@3.3.1"], cwd=folder, check=True, stdout=sys.stderr
            )
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"mullion: npm could not get the flights table ({error}); name a copy with --flights")
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            package.extract("package/data/flights-3m.parquet", folder, filter="data")
        DOWNLOADED_FLIGHTS.parent.mkdir(exist_ok=True)
        DOWNLOADED_FLIGHTS.write_bytes(Path(folder, "package/data/flights-3m.parquet").read_bytes())


def in_own_process(plan: Plan, threads: int, check: bool) -> dict[str, Outcome]:
    """Polars reads its thread count once, as it starts."""
    os.environ["POLARS_MAX_THREADS"] = str(threads)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(run_heat, plan, threads, check).result()


def race(plan: Plan, thread_counts: list[int]) -> Results:
    """The heat with most threads checks against the peers; in the others mullion must give those very bits."""
    most = max(thread_counts)
    heats = {most: in_own_process(plan, most, check=True)}
    for threads in sorted(set(thread_counts) - {most}):
        heats[threads] = in_own_process(plan, threads, check=False)
        for name, outcome in heats[threads].items():
            if outcome.fingerprint != heats[most][name].fingerprint:
                raise Disagreement(f"{name}: mullion's bits differ between threads={threads} and threads={most}")
    return Results(plan, heats)


def around_tables(page: Path) -> tuple[str, str]:
    """The text up to the opening mark, and from the closing one."""
    before, _, rest = (page.read_text(encoding="utf-8") if page.exists() else "").partition(START)
    _, found, after = rest.partition(END)
    if not found:
        sys.exit(f"mullion: {page} must hold {START} and then {END}")
    return before + START, END + after


def publish(results: Results, page: Path) -> None:
    before, after = around_tables(page)
    page.write_text(f"{before}\n\n{markdown(results)}\n{after}", encoding="utf-8")
    page.with_name("race.svg").write_text(chart.svg(results), encoding="utf-8")


def main() -> None:
    arguments = parse_arguments()
    page = ROOT / "docs/performance.md"
    if arguments.publish:
        around_tables(page)  # Fails now, rather than after the race.

    flights = arguments.flights or DOWNLOADED_FLIGHTS
    needs_flights = arguments.export_flights or any(
        q.table == "flights" and q.name in arguments.queries for q in QUERIES
    )
    if needs_flights and not flights.exists():
        download_flights()
    if arguments.export_flights:
        EXPORTED_FLIGHTS.parent.mkdir(exist_ok=True)
        tables.export_flights(flights, EXPORTED_FLIGHTS)
        return

    plan = Plan(arguments.rows, arguments.queries, arguments.engines, arguments.repeats, flights)
    try:
        results = race(plan, arguments.threads)
    except Disagreement as disagreement:
        sys.exit(f"mullion: the answers disagree. {disagreement}")
    print(markdown(results), end="")
    if arguments.publish:
        publish(results, page)


if __name__ == "__main__":
    main()
