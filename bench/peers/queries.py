"""The race's queries: the SQL that mullion and DuckDB run, and the other ways a peer can give the same answer."""

import polars as pl
from factors import FACTORS
from query import Expressions, Group, Query, last_rows
from series import INDICATORS, PLAIN

RUNNING = "rows between unbounded preceding and current row"
LAST_WEEK = "range between interval 7 days preceding and current row"
BY_USER = "partition by usr order by ts"
BY_STORE = "partition by store order by ts"
BY_ITEM = "partition by item order by ts"
USER_TOTALS = "select usr, sum(amount) as r0 from events group by usr"

amount = pl.col("amount")
delay = pl.col("delay")
ts = pl.col("ts")
row_number = pl.int_range(1, pl.len() + 1)


def series(name: str, function: str, rolling: pl.Expr) -> Query:
    """The rows already stand in order, so the peers may leave the order out; mullion has to notice."""
    call = f"{function}(amount) over (order by id {last_rows(1000)})"
    unordered = f"select id, {call.replace('order by id ', '')} as r0 from events"
    return Query(name, "events", [call], {"rolling": rolling}, try_streaming=True, duckdb={"unordered": unordered})


def report() -> Query:
    calls = [
        f"row_number() over ({BY_USER})",
        f"lag(amount) over ({BY_USER})",
        f"sum(amount) over ({BY_USER} {RUNNING})",
        f"avg(amount) over ({BY_USER} {last_rows(3)})",
        f"max(amount) over ({BY_USER} {last_rows(10)})",
    ]
    five = [
        row_number.alias("r0"),
        amount.shift().alias("r1"),
        amount.cum_sum().alias("r2"),
        amount.rolling_mean(3, min_samples=1).alias("r3"),
        amount.rolling_max(10, min_samples=1).alias("r4"),
    ]
    forms: dict[str, Expressions] = {
        "five windows": [each.over("usr", order_by="ts") for each in five],
        "one struct": pl.struct(five).over("usr", order_by="ts"),
    }
    return Query("report", "events", calls, forms)


def statement(name: str, text: str) -> Query:
    """mullion and DuckDB are given the very same text."""
    return Query(name, "events", [], {}, group=Group.STATEMENTS, statement=text)


STATEMENTS = [
    statement(
        "latest_row",
        """select id, usr, ts, amount
           from (select *, row_number() over (partition by usr order by ts desc) as rn from events) e
           where rn = 1""",
    ),
    statement(
        "sessions",
        f"""with gaps as (select id, usr, ts, lag(ts) over ({BY_USER}) as previous from events),
            starts as (
                select *, case when previous is null or ts - previous > interval 1 day then 1 else 0 end as opens
                from gaps)
            select id, sum(opens) over ({BY_USER}) as session from starts""",
    ),
    statement(
        "month_to_date",
        """select id, sum(amount) over (partition by store, date_trunc('month', ts) order by ts) as so_far
           from events""",
    ),
    statement(
        "islands",
        """with days as (select distinct usr, cast(ts as date) as seen from events),
           runs as (
               select usr, seen, seen - cast(row_number() over (partition by usr order by seen) as int) as island
               from days)
           select usr, min(seen) as first_day, max(seen) as last_day, count(*) as length
           from runs group by usr, island""",
    ),
    statement(
        "top_shares",
        """select id, usr, round(100 * amount / sum(amount) over (partition by usr), 2) as share
           from events order by share desc, id limit 100""",
    ),
]


def shortcut(name: str, text: str) -> Query:
    """A statement that needs much less work than it spells out."""
    return Query(name, "orders", [], {}, group=Group.OTHER, statement=text)


SHORTCUTS = [
    shortcut(
        "one_partition",
        f"select * from (select id, store, sum(amount) over ({BY_STORE}) as so_far from orders) o where store = 7",
    ),
    shortcut("first_matches", "select id, customer, amount from orders where store = 7 limit 10"),
    shortcut("guarded_like", "select id from orders where store = 7 and lower(customer) like '%77%'"),
    shortcut("first_names", "select id, customer from orders order by customer, id limit 10"),
    shortcut(
        "time_as_text", "select max(cast(ts as string)) as a, max(cast(cast(ts as date) as string)) as b from orders"
    ),
    shortcut("price_range", "select store, min(price) as low, max(price) as high from orders group by store"),
    shortcut("last_by_name", "select store, max_by(id, customer) as last from orders group by store"),
    shortcut("few_numbers", "select count(distinct store) as stores from orders"),
    shortcut("few_texts", "select count(distinct sku) as skus from orders"),
]


def logged(name: str, call: str, polars: dict[str, Expressions]) -> Query:
    """The rows arrive in time order, so Polars is spared an order; mullion has to notice."""
    return Query(name, "log", [call], polars, group=Group.TIME_ORDER)


IN_TIME_ORDER = [
    logged(
        "log_number",
        f"row_number() over ({BY_USER})",
        {"range": row_number.over("usr"), "count": ts.cum_count().over("usr")},
    ),
    logged("log_running", f"sum(amount) over ({BY_USER} {RUNNING})", {"over": amount.cum_sum().over("usr")}),
    logged(
        "log_lag",
        "lag(amount) over (partition by sku order by ts)",
        {"over": amount.shift().over("sku"), "categorical": amount.shift().over(pl.col("sku").cast(pl.Categorical))},
    ),
    logged("log_peak", f"max(amount) over ({BY_ITEM} {RUNNING})", {"over": amount.cum_max().over("item")}),
    logged(
        "log_avg",
        f"avg(amount) over ({BY_ITEM} {last_rows(20)})",
        {"over": amount.rolling_mean(20, min_samples=1).over("item")},
    ),
]

QUERIES = [
    Query(
        "latest",
        "events",
        ["row_number() over (partition by usr order by ts desc)"],
        {
            "rank": ts.rank("ordinal", descending=True).over("usr"),
            "range": row_number.over("usr", order_by="ts", descending=True),
        },
    ),
    Query(
        "rank",
        "events",
        ["rank() over (partition by store order by amount desc)"],
        {"over": amount.rank("min", descending=True).over("store")},
    ),
    Query(
        "running",
        "events",
        [f"sum(amount) over ({BY_USER} {RUNNING})"],
        {"over": amount.cum_sum().over("usr", order_by="ts")},
    ),
    Query(
        "lag",
        "events",
        ["lag(amount) over (partition by sku order by ts)"],
        {
            "over": amount.shift().over("sku", order_by="ts"),
            "categorical": amount.shift().over(pl.col("sku").cast(pl.Categorical), order_by="ts"),
        },
    ),
    Query(
        "share",
        "events",
        ["sum(amount) over (partition by usr)"],
        {"over": amount.sum().over("usr")},
        try_streaming=True,
        duckdb={"join": f"select id, r0 from events join ({USER_TOTALS}) using (usr)"},
    ),
    Query(
        "moving_avg",
        "events",
        [f"avg(rating) over ({BY_STORE} {last_rows(100)})"],
        {"over": pl.col("rating").rolling_mean(100, min_samples=1).over("store", order_by="ts")},
    ),
    Query(
        "week_sum",
        "events",
        [f"sum(amount) over ({BY_USER} {LAST_WEEK})"],
        {
            "over": amount.rolling_sum_by("ts", "7d", closed="both").over("usr"),
            "ordered": amount.rolling_sum_by("ts", "7d", closed="both").over("usr", order_by="ts"),
        },
    ),
    Query(
        "skew",
        "events",
        [f"sum(amount) over (partition by hot order by ts {RUNNING})"],
        {"over": amount.cum_sum().over("hot", order_by="ts")},
    ),
    series("series_max", "max", amount.rolling_max(1000, min_samples=1)),
    series("series_stddev", "stddev_samp", amount.rolling_std(1000, min_samples=2)),
    Query(
        "median",
        "events",
        [f"median(amount) over ({BY_STORE} {last_rows(101)})"],
        {"over": amount.rolling_median(101, min_samples=1).over("store", order_by="ts")},
    ),
    # Polars has no sliding distinct count.
    Query("distinct", "events", [f"count(distinct item) over ({BY_STORE} {LAST_WEEK})"], {}, group=Group.OTHER),
    report(),
    Query(
        "flights_rank",
        "flights",
        ["dense_rank() over (partition by origin, destination order by delay desc)"],
        {"over": delay.rank("dense", descending=True).over("origin", "destination")},
    ),
    Query(
        "flights_week",
        "flights",
        [f"avg(delay) over (partition by origin order by date {LAST_WEEK})"],
        {"over": delay.rolling_mean_by("date", "7d", closed="both").over("origin")},
    ),
    Query(
        "url_partition",
        "pages",
        ["row_number() over (partition by url order by ts)"],
        {"rank": ts.rank("ordinal").over("url")},
        group=Group.OTHER,
    ),
    Query(
        "url_order",
        "pages",
        ["row_number() over (partition by store order by url)"],
        {"range": row_number.over("store", order_by="url")},
        group=Group.OTHER,
    ),
    Query(
        "rolling_rank",
        "events",
        [f"rank(order by amount) over (order by id {last_rows(252)})"],
        {"rolling": amount.rolling_rank(252, method="min", min_samples=1)},
        try_streaming=True,
        group=Group.OTHER,
    ),
    *PLAIN,
    *IN_TIME_ORDER,
    *FACTORS,
    *INDICATORS,
    *STATEMENTS,
    *SHORTCUTS,
]
