"""The everyday jobs in Polars. `polars_everyday.py JOB` reads `in` and writes `out`."""

import hashlib
import sys
from collections.abc import Callable

import polars as pl
from patterns import EMAIL, SIX_GROUPS, access_log_pattern
from polars import col

RFC_3339 = "%Y-%m-%dT%H:%M:%S%:z"
USER = pl.Struct(
    {"id": pl.Int64, "name": pl.String, "geo": pl.Struct({"city": pl.String, "lat": pl.Float64})}
)


def table(source: str = "in", **types: pl.DataType) -> pl.LazyFrame:
    return pl.scan_csv(source, infer_schema=False, schema_overrides=types)


def lines() -> pl.LazyFrame:
    return pl.scan_csv(
        "in", schema={"line": pl.String}, has_header=False, quote_char=None, separator="\x01"
    )


def events() -> pl.LazyFrame:
    schema = {"id": pl.Int64, "at": pl.String, "kind": pl.String, "user": USER}
    return pl.scan_ndjson(
        "in", schema=schema | {"tags": pl.List(pl.String), "text": pl.String, "ok": pl.Boolean}
    )


def instant() -> pl.Expr:
    return col("at").str.to_datetime(RFC_3339, time_zone="UTC")


def groups(pattern: str) -> pl.LazyFrame:
    return lines().select(col("line").str.extract_groups(pattern)).unnest("line")


def best_of_each_customer(rows: pl.LazyFrame, rank: pl.Expr) -> pl.LazyFrame:
    return rows.sort(rank, "id", descending=[True, False]).unique("customer", keep="first")


def schema() -> pl.LazyFrame:
    return table().filter(
        col("id").cast(pl.Int64, strict=False) >= 1,
        col("at").str.to_datetime(RFC_3339, time_zone="UTC", strict=False).is_not_null(),
        col("customer").str.contains("^C[0-9]{6}$"),
        col("email").str.contains(f"^{EMAIL}$"),
        col("phone").str.len_chars() >= 12,
        col("city").is_not_null(),
        col("product").str.len_chars() <= 20,
        col("status").is_in(["delivered", "shipped", "paid", "cancelled"]),
        col("quantity").cast(pl.Int64, strict=False).is_between(1, 11),
        col("price").cast(pl.Float64, strict=False).is_between(0.01, 5000),
    )


def tidy() -> pl.LazyFrame:
    few = (
        pl.when(col("quantity") < 2)
        .then(pl.lit("one"))
        .when(col("quantity") < 6)
        .then(pl.lit("few"))
    )
    rows = table(quantity=pl.Int32).drop("phone")
    return rows.with_columns(col("product").str.to_uppercase(), size=few.otherwise(pl.lit("many")))


def pivot() -> pl.LazyFrame:
    statuses = ["cancelled", "delivered", "paid", "shipped"]
    most = [col("quantity").filter(col("status") == each).max().alias(each) for each in statuses]
    return table(quantity=pl.Int32).group_by("customer").agg(most)


def digests(texts: pl.Series) -> pl.Series:
    """Polars has no SHA-256 of its own."""
    return pl.Series([hashlib.sha256(text.encode()).hexdigest() for text in texts], dtype=pl.String)


JOBS: dict[str, Callable[[], pl.LazyFrame]] = {
    "filter": lambda: table(quantity=pl.Int32).filter(
        col("status") == "paid", col("quantity") >= 2
    ),
    "times": lambda: table().select("id", instant().dt.strftime("%F %T")),
    "offsets": lambda: (
        table().filter(instant() >= pl.datetime(2024, 12, 28, time_zone="UTC")).select("id")
    ),
    "sort": lambda: table(id=pl.Int64).sort("customer", "id"),
    "dedupe_key": lambda: table().unique("id"),
    "dedupe_rows": lambda: table().unique(),
    "latest": lambda: best_of_each_customer(table(id=pl.Int64), instant()),
    "top_per": lambda: best_of_each_customer(table(id=pl.Int64, price=pl.Float64), col("price")),
    "many_keys": lambda: (
        table(quantity=pl.Int32, price=pl.Float64)
        .group_by("customer")
        .agg(pl.len(), pl.sum("quantity"), pl.max("price"))
    ),
    "few_keys": lambda: (
        table(t=pl.Float64)
        .group_by("station")
        .agg(a=(col("t") * 10).min().round(), b=(col("t") * 10).sum().round())
    ),
    "window": lambda: table(quantity=pl.Int32).with_columns(
        n=pl.len().over("customer"), total=pl.sum("quantity").over("customer")
    ),
    "unpivot": lambda: table().unpivot(index=["id", "city"]),
    "pivot": pivot,
    "median": lambda: (
        table(price=pl.Float64).group_by("city").agg((col("price") * 100).round().median())
    ),
    "distinct": lambda: table().group_by("city").agg(col("customer").n_unique()),
    "join_texts": lambda: table().group_by("customer").agg(col("id").str.join(" ")),
    "sha256": lambda: table().with_columns(
        col("email").map_batches(digests, return_dtype=pl.String, is_elementwise=True)
    ),
    "lookup": lambda: table().join(table("customers"), on="customer", how="left"),
    "join_100mb": lambda: table().join(table("parcels"), on="id"),
    "match": lambda: (
        table()
        .filter(col("email").str.contains("^[a-m].*[0-9]7@"))
        .select("id", col("email").str.extract(r"@(.+)\."))
    ),
    "replace": lambda: table().with_columns(col("phone").str.replace_all(r"[^0-9]+", "")),
    "tidy": tidy,
    "schema": schema,
    "zstd": table,
    "quoted": lambda: table(stars=pl.Int32).filter(col("stars") >= 4),
    "to_json": table,
    "json_pick": lambda: (
        events()
        .filter(col("kind") == "click")
        .select(col("user").struct["id"], col("user").struct["geo"].struct["city"])
    ),
    "json_filter": lambda: events().filter(col("kind") == "view"),
    "explode": lambda: events().select("id", "tags").explode("tags").drop_nulls(),
    "words": lambda: (
        lines()
        .select(col("line").str.to_lowercase().str.extract_all("[a-z]+").explode())
        .group_by("line")
        .len()
    ),
    "log_regex": lambda: groups(SIX_GROUPS).filter(col("status") != "200"),
    "access_log": lambda: groups(access_log_pattern()).with_columns(
        col("time").str.to_datetime("%d/%b/%Y:%H:%M:%S").dt.strftime("%F %T")
    ),
}

if __name__ == "__main__":
    name = sys.argv[1]
    if name in ("to_json", "json_filter"):
        JOBS[name]().sink_ndjson("out")
    elif name == "zstd":
        JOBS[name]().sink_csv(
            "out", include_header=False, compression="zstd", check_extension=False
        )
    else:
        JOBS[name]().sink_csv("out", include_header=False)
