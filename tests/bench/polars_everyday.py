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
    "spread": lambda: (
        table(quantity=pl.Int32)
        .group_by("status")
        .agg(a=col("quantity").quantile(0.9, "linear"), b=col("quantity").std().round(3))
    ),
    "add_time": lambda: table().select("id", (instant() + pl.duration(days=30)).dt.strftime("%F")),
    "semi_join": lambda: table().join(
        table("customers").filter(col("tier") == "gold"), on="customer", how="semi"
    ),
    "flatten": lambda: (
        events().select(col("id").alias("event"), "user").unnest("user").unnest("geo")
    ),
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


def notes(**types: pl.DataType) -> pl.LazyFrame:
    return pl.scan_csv(
        "in", separator="\t", quote_char=None, infer_schema=False, schema_overrides=types
    )


def cents(column: str) -> pl.Expr:
    digits = col(column).str.slice(1).str.replace_all(",", "", literal=True)
    return (digits.cast(pl.Float64) * 100).round()


def ungrouped(column: str) -> pl.Expr:
    return col(column).str.replace_all(",", "", literal=True).cast(pl.Int64)


def portal_times() -> pl.LazyFrame:
    created = col("created").str.to_datetime("%m/%d/%Y %I:%M:%S %p")
    return table().select("key", created.dt.strftime("%F %T"))


def aligned() -> pl.LazyFrame:
    def cut(start: int, size: int) -> pl.Expr:
        return col("line").str.slice(start, size).str.strip_chars(" ")

    rows = (
        lines()
        .slice(1)
        .select(station=cut(0, 10), t=cut(29, 8).cast(pl.Float64), wind=cut(38, 8).cast(pl.Float64))
    )
    return rows.group_by("station").agg(pl.len(), pl.max("t"), (col("wind") * 10).sum().round())


def latin_1() -> pl.LazyFrame:
    rows = pl.read_csv("in", separator="\t", quote_char=None, encoding="latin-1")
    return rows.lazy().filter(col("stars") >= 4)


def json_array() -> pl.LazyFrame:
    rows = pl.read_json("in", schema={"id": pl.Int64, "at": pl.String, "kind": pl.String})
    return rows.lazy().filter(col("kind") == "click").select("id", "at")


EXPORTS: dict[str, Callable[[], pl.LazyFrame]] = {
    "portal_filter": lambda: table().filter(
        col("latitude").cast(pl.Float64) > 40.7, col("longitude").cast(pl.Float64) < -73.5
    ),
    "portal_group": lambda: (
        table()
        .group_by("borough", "agency")
        .agg(pl.len(), cents("fine").sum(), ungrouped("x").max())
    ),
    "am_pm": portal_times,
    "time_pattern": portal_times,
    "fill_down": lambda: table().with_columns(col("due").forward_fill()),
    "money": lambda: table().group_by("account").agg(cents("amount").sum()),
    "grouped_digits": lambda: table().group_by("account").agg(ungrouped("units").sum()),
    "long_decimals": lambda: table(rate=pl.Float64).filter(col("rate") > 90.5).select("id"),
    "month_names": lambda: table().select("id", col("day").str.to_date("%d %b %Y")),
    "aligned": aligned,
    "fixed_width": aligned,
    "many_files": lambda: (
        table("in/*", quantity=pl.Int32).group_by("city").agg(pl.len(), pl.sum("quantity"))
    ),
    "backslash": lambda: (
        notes(stars=pl.Int32)
        .filter(col("stars") >= 4)
        .with_columns(col("note").str.replace_all("\\t", "\t", literal=True))
    ),
    "encoding": latin_1,
    "json_array": json_array,
    "gzip": table,
    "out_backslash": notes,
    "partitions": table,
    "rejects": lambda: table(quantity=pl.Int32).filter(col("quantity") < 8),
}


def write(name: str, rows: pl.LazyFrame) -> None:
    if name in ("to_json", "json_filter"):
        rows.sink_ndjson("out")
    elif name == "zstd":
        rows.sink_csv("out", include_header=False, compression="zstd", check_extension=False)
    elif name == "gzip":
        rows.sink_csv("out", include_header=False, compression="gzip", check_extension=False)
    elif name == "partitions":
        rows.sink_csv(
            pl.PartitionBy("out", key="status", include_key=False), include_header=False, mkdir=True
        )
    else:
        rows.sink_csv(
            "out", include_header=False, separator="\t" if name == "out_backslash" else ","
        )


if __name__ == "__main__":
    write(sys.argv[1], (JOBS | EXPORTS)[sys.argv[1]]())
