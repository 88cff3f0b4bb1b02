import gzip
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import select_file

CLEAN = "city,day,rain\nZürich,2024-01-10,9.5\nZürich,2024-01-09,10.25\nOslo,2024-01-09,\n,2024-01-11,1\n"
QUERY = "city, rank() over (order by rain) as place, sum(rain) over (partition by city order by day) as total"
RESULT = '"city","place","total"\n"Zürich",3,19.75\n"Zürich",4,10.25\n"Oslo",1,\n,2,1\n'
SEMICOLONS = CLEAN.replace(",", ";")
DAY_FIRST = (
    CLEAN.replace("2024-01-10", "10/01/2024").replace("2024-01-09", "09/01/2024").replace("2024-01-11", "11/01/2024")
)


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    def run(content, *arguments, query=QUERY, name="rain.csv"):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        monkeypatch.setattr(sys, "argv", ["select_file", str(path), query, *map(str, arguments)])
        select_file.main()
        return capfd.readouterr().out

    return run


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("Oslo,2024-01-09,", '"Oslo","2024-01-09",""'),
        CLEAN.rstrip(),
        CLEAN + ",,\n  \n\n",
        CLEAN.replace("city,day,rain", "city ,day ,rain "),
        "\ufeff" + SEMICOLONS.replace("\n", "\r\n"),
    ],
)
def test_csv_as_spreadsheets_save_it(run, content):
    assert run(content) == RESULT


@pytest.mark.parametrize(
    ("content", "message", "arguments"),
    [
        (SEMICOLONS.replace(".", ","), "row 1 holds '9,5'.*--decimal-point", ["--decimal-point", ","]),
        (DAY_FIRST, "'day'.*row 1 holds '10/01/2024'.*--time-format", ["--time-format", "%d/%m/%Y"]),
        (CLEAN.replace("09,\n", "09,n/a\n"), "row 3 holds 'n/a'.*--null", ["--null", "n/a"]),
        (CLEAN.encode("cp1252"), "--encoding", ["--encoding", "cp1252"]),
        (CLEAN.encode("utf-16"), "--encoding", ["--encoding", "utf-16"]),
        ("Rain by city,,\n" + CLEAN, "--skip-rows", ["--skip-rows", 1]),
        ("Rain by city\n" + CLEAN, "--skip-rows", ["--skip-rows", 1]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_reads_it(run, content, message, arguments):
    with pytest.raises(SystemExit, match=message):
        run(content)
    assert run(content, *arguments) == RESULT


@pytest.mark.parametrize(
    ("cells", "arguments", "message"),
    [
        (["1/1/1948", "1/13/1948"], [], "row 1 holds '1/1/1948': give --time-format %m/%d/%Y; or"),
        (
            ["1/1/1948", "1/13/1948"],
            ["--time-format", "%d/%m/%Y"],
            "row 2 holds '1/13/1948': give --time-format %m/%d/%Y;",
        ),
        (["1/2/1948"], [], "--time-format %d/%m/%Y or --time-format %m/%d/%Y, whichever"),
        (["13.1.1948 7:30"], [], "give --time-format '%d.%m.%Y %H:%M';"),
        (["13/1/1948", "1/13/1948"], [], "for each spelling"),
        (["2.5", "(1.1)"], [], r"row 2 holds '\(1.1\)': save the numbers"),
        (["9 mm", "10 mm"], [], "row 1 holds '9 mm': save the numbers with no units"),
        (["-9°C", "10 °C", "4.5km/h"], [], "row 1 holds '-9°C': save the numbers with no units"),
        (['"1,234.5"'], [], "': save the numbers"),
        (["2", "1.5"], ["--decimal-point", ","], "row 2 holds '1.5': give --decimal-point [.] "),
    ],
)
def test_advice_fits_every_cell_and_blames_one_that_is_not_read(run, cells, arguments, message):
    for query in ("max(when_or_what)", "* order by 1"):
        with pytest.raises(SystemExit, match=message):
            run("\n".join(["when_or_what", *cells]), *arguments, query=query)


def test_codes_and_words_stay_text(run):
    content = "zip,card,country,version\n00501,12345678901234567890,NA,1.2.3\n"
    assert run(content, query="*").splitlines()[1] == '"00501","12345678901234567890","NA","1.2.3"'
    assert run(content, "--text", "version", query="max(version) over () as v") == '"v"\n"1.2.3"\n'
    assert run("seat,street\n12B,10 High Street\n", query="seat, street").splitlines()[1] == '"12B","10 High Street"'


def test_a_space_after_each_comma_is_not_part_of_the_cell(run):
    assert run("n, sky\n1, rain\n", query="n + 1 as n, sky = 'rain' as wet") == '"n","wet"\n2,true\n'


def test_compressed_csv_to_parquet_and_back(run, tmp_path):
    run(gzip.compress(CLEAN.encode()), "-o", tmp_path / "rain.parquet", query="*", name="rain.csv.gz")
    assert pq.read_schema(tmp_path / "rain.parquet").types == [pa.string(), pa.date32(), pa.float64()]
    assert run(None, "-o", tmp_path / "out.csv", name="rain.parquet") == ""
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == RESULT


def test_failures_name_their_cause_and_spare_the_output(run, tmp_path):
    with pytest.raises(SystemExit, match="no such file"):
        run(None)
    with pytest.raises(SystemExit, match="Parquet"):
        run(CLEAN, name="rain.parquet")
    with pytest.raises(SystemExit, match=r"(?s)rian.*The columns are: 'city' string"):
        run(CLEAN, query="sum(rian) over ()")

    pq.write_table(pa.table({"tags": [[1], [2]]}), tmp_path / "tags.parquet")
    (tmp_path / "out.csv").write_text("precious")
    with pytest.raises(SystemExit, match=r"cannot write.*list"):
        run(None, "-o", tmp_path / "out.csv", query="*", name="tags.parquet")
    assert (tmp_path / "out.csv").read_text() == "precious"


def test_the_null_order_and_the_zone_are_passed_on(run):
    content, query = (
        "t,x\n2024-01-01T00:00:00Z,\n2024-07-01T00:00:00Z,1\n",
        "hour(t) as h, rank() over (order by x) as r",
    )
    assert run(content, query=query) == '"h","r"\n0,1\n0,2\n'
    assert run(content, "--nulls", "last", "--time-zone", "Europe/Paris", query=query) == '"h","r"\n1,2\n2,1\n'
