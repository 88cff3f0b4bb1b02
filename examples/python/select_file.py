"""Runs a SQL statement on a Parquet or CSV file, and prints the result as CSV or writes it to a file."""

import argparse
import codecs
import csv
import datetime as dt
import os
import re
import shlex
import sys
import tempfile
from functools import reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

import mullion

# pyarrow leaves a column as text if one of its cells is spelled in a way it was not told of. Such a column would sort
# as text, 10 before 9, so it is refused. These are what its cells look like.
LIKE_TIMES = (
    r"^\W*(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{1,2}\W+\pL{3,9}\W+\d{2,4}\b|\pL{3,9}\W+\d{1,2}\W+\d{4})"
)
UNIT = r"([\pZ°]|[.,]\d+)[\pL/]{1,4}"  # Set off, or after a fraction: 12B is a code.
LIKE_NUMBERS = rf"^[^\pL\d]*\d[\d.,'\x{{2019}}\pZ]*([eE][-+]?\d+|{UNIT})?[^\pL\d]*$"

ISO_TIME = r"^\d{4}-\d\d-\d\d([T ]\d\d(:\d\d(:\d\d(\.\d+)?)?)?(Z|[-+]\d\d(:?\d\d)?)?)?$"
DAY_FORMATS = [
    *(mark.join(order) for mark in "/.-" for order in (("%d", "%m", "%Y"), ("%m", "%d", "%Y"), ("%Y", "%m", "%d"))),
    *(mark.join(order) for mark in "/.-" for order in (("%d", "%m", "%y"), ("%m", "%d", "%y"))),
    *("%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%d %B %Y", "%b %d %Y", "%b %d, %Y", "%B %d, %Y"),
]
TIME_FORMATS = [
    day + clock for day in DAY_FORMATS for clock in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
]


class InputError(Exception):
    """A file that cannot be read without a guess."""


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() in (".parquet", ".parq", ".pq")


def header_delimiter(options: argparse.Namespace) -> str:
    with pa.input_stream(options.file) as stream:
        lines = codecs.getincrementaldecoder(options.encoding)().decode(stream.read(1 << 20)).splitlines()
    header = next(filter(None, lines[options.skip_rows :]), "")
    try:
        return csv.Sniffer().sniff(header, delimiters=",;\t|").delimiter
    except csv.Error:  # A single column.
        return ","


def parse_csv(options: argparse.Namespace, text_columns: list[str]) -> pa.Table:
    try:
        table = pyarrow.csv.read_csv(
            options.file,
            pyarrow.csv.ReadOptions(encoding=options.encoding, skip_rows=options.skip_rows),
            pyarrow.csv.ParseOptions(
                delimiter=options.delimiter or header_delimiter(options),
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(text_columns, pa.string()),
                null_values=["", *options.null],
                strings_can_be_null=True,
                decimal_point=options.decimal_point,
                timestamp_parsers=[pyarrow.csv.ISO8601, *options.time_format],
            ),
        )
    except pa.ArrowInvalid as error:
        raise InputError(f"{error} (if the header is not the first line, give --skip-rows)") from None
    if any(pa.types.is_binary(column.type) for column in table.columns):
        raise UnicodeError
    return table


def read_csv(options: argparse.Namespace) -> pa.Table:
    """The file with the types that pyarrow finds, less the rows in which every cell is empty."""
    typed = parse_csv(options, [])
    spelled = parse_csv(options, typed.column_names)
    names = [name.strip() for name in typed.column_names]
    if unknown := set(options.text) - set(names):
        raise InputError(f"--text names {sorted(unknown)}, but the columns are {names}")
    columns = []
    for heading, values, cells in zip(typed.column_names, typed.columns, spelled.columns, strict=True):
        name = heading.strip()
        if heading.startswith(" "):  # The file has a space after each delimiter.
            cells = pc.utf8_ltrim(cells, " ")
        is_text = pa.types.is_string(values.type)
        if is_text and name and name not in options.text and may_compute_on(options.query, name):
            refuse_misread(name, cells, options)
        columns.append(cells if is_text or name in options.text or is_code(values.type, cells) else values)
    filled = reduce(pc.or_, (cells.is_valid() for cells in spelled.columns))
    return pa.table(columns, names=names).filter(filled)


def is_code(kind: pa.DataType, cells: pa.ChunkedArray) -> bool:
    """Whether numbers would lose digits: a leading zero, or the end of an integer that was too long."""
    if pa.types.is_floating(kind):
        return matches(cells, r"^(0\d+|\d{19,})$") > 0
    return pa.types.is_integer(kind) and matches(cells, r"^0\w") > 0


def matches(cells: pa.ChunkedArray, pattern: str) -> int:
    return int(pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py())


def may_compute_on(query: str, name: str) -> bool:
    """By its name, or by its place among the columns of `*`."""
    by_place = re.search(r"(?is)\*.*\b(order|group)\s+by\s+([^()]*,\s*)?(\d+|all)\b", query)
    return name.lower() in query.lower() or by_place is not None


def is_time(cell: str, spelling: str) -> bool:
    try:
        dt.datetime.strptime(cell, spelling)
    except ValueError:
        return False
    return True


def time_advice(cells: list[str], given: list[str]) -> tuple[str, str]:
    """The first cell that cannot be read, and the way out. A spelling is suggested only if it reads every such cell."""
    others = [cell for cell in cells if not re.match(ISO_TIME, cell)]
    unread = next((cell for cell in others if not any(is_time(cell, spelling) for spelling in given)), None)
    if unread is None:
        return cells[0], "write every cell as a valid time, either all with an offset or all without"
    fitting = [spelling for spelling in TIME_FORMATS if all(is_time(cell, spelling) for cell in others)]
    options = [f"--time-format {shlex.quote(spelling)}" for spelling in fitting]
    if len(options) > 1:
        return unread, f"give {' or '.join(options)}, whichever it was written in"
    return unread, f"give {options[0]}" if options else "give --time-format for each spelling in it, as for strptime"


def number_advice(cells: list[str], point: str) -> tuple[str, str]:
    def first_unread(mark: str) -> str | None:
        number = re.compile(rf"[-+]?(\d+{re.escape(mark)}?\d*|{re.escape(mark)}\d+)([eE][-+]?\d+)?")
        return next((cell for cell in cells if not number.fullmatch(cell)), None)

    other = "," if point == "." else "."
    advice = "save the numbers with no units, brackets or marks between thousands"
    if first_unread(other) is None:
        advice = f"give --decimal-point {other} if that is its decimal point, and otherwise {advice}"
    return first_unread(point) or cells[0], advice


def refuse_misread(name: str, cells: pa.ChunkedArray, options: argparse.Namespace) -> None:
    for what, pattern in (("dates or times", LIKE_TIMES), ("numbers", LIKE_NUMBERS)):
        if 2 * matches(cells, pattern) <= len(cells) - cells.null_count:
            continue
        if (row := pc.index(pc.match_substring_regex(cells, pattern), False).as_py()) >= 0:
            cell = cells[row].as_py()
            advice = f"give --null {cell!r} if that marks a missing value"
        elif pattern == LIKE_TIMES:
            cell, advice = time_advice(cells.drop_null().unique().to_pylist(), options.time_format)
        else:
            cell, advice = number_advice(cells.drop_null().unique().to_pylist(), options.decimal_point)
        raise InputError(
            f"column {name!r} looks like {what}, but row {pc.index(cells, cell).as_py() + 1} holds {cell!r}: "
            f"{advice}; or give --text {name!r} to use it as text"
        )


def write(table: pa.Table, path: Path) -> None:
    """Replaces `path` only with a whole file."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        (pyarrow.parquet.write_table if is_parquet(path) else pyarrow.csv.write_csv)(table, draft)
        draft.replace(path)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="Parquet if it is named .parquet, and otherwise CSV with a header")
    parser.add_argument("query", help="such as: *, rank() over (partition by city order by rain desc) as place")
    parser.add_argument("-o", "--output", type=Path, help="a .parquet or .csv file to write")
    parser.add_argument("--threads", type=int, default=0, help="default: every core")
    parser.add_argument(
        "--nulls", choices=mullion.NULL_ORDERS, default="lowest", help="where they sort; default: lowest, as in Spark"
    )
    parser.add_argument("--time-zone", metavar="NAME", help="such as Europe/Paris; default: each column's own")
    group = parser.add_argument_group("reading CSV")
    group.add_argument("--delimiter", help="default: the comma, semicolon, tab or bar in the header")
    group.add_argument("--decimal-point", default=".", metavar="CHARACTER")
    group.add_argument("--encoding", default="utf-8", help="such as cp1252 or utf-16; default: utf-8")
    group.add_argument("--skip-rows", type=int, default=0, metavar="N", help="lines above the header")
    repeatable = {
        "--null": ("TEXT", "a mark for a missing value, besides an empty cell"),
        "--time-format": ("FORMAT", "a spelling of times besides ISO 8601, as for strptime"),
        "--text": ("COLUMN", "a column to keep as text"),
    }
    for flag, (value, meaning) in repeatable.items():
        group.add_argument(flag, action="append", default=[], metavar=value, help=f"{meaning}; may be repeated")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    try:
        table = pyarrow.parquet.read_table(options.file) if is_parquet(options.file) else read_csv(options)
    except FileNotFoundError:
        sys.exit(f"cannot read {options.file}: there is no such file")
    except UnicodeError:
        sys.exit(f"cannot read {options.file}: it is not {options.encoding}: give its --encoding, as cp1252 or utf-16")
    except (InputError, OSError, LookupError, ValueError, pa.ArrowException) as error:
        sys.exit(f"cannot read {options.file}: {error}")
    try:
        result = mullion.select(table, options.query, options.threads, nulls=options.nulls, time_zone=options.time_zone)
    except mullion.Error as error:
        columns = ", ".join(f"{field.name!r} {field.type}" for field in table.schema)
        hint = "" if all(table.column_names) else "\nIf the header is not the first line, give --skip-rows"
        sys.exit(f"{error}\nThe columns are: {columns}{hint}")
    try:
        if options.output:
            write(result, options.output)
        else:
            pyarrow.csv.write_csv(result, sys.stdout.buffer)
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, pa.ArrowException) as error:
        sys.exit(f"cannot write {options.output or 'the result as CSV'}: {error}")


if __name__ == "__main__":
    main()
