"""The benchmark's jobs in Polars. `polars_jobs.py JOB INPUT` writes `out`."""

import sys
from pathlib import Path

import polars as pl

BARE_TSV = {"separator": "\t", "include_header": False, "quote_style": "never"}


def scan(source: str, schema: dict[str, pl.DataType], **options: object) -> pl.LazyFrame:
    return pl.scan_csv(source, schema=schema, has_header=False, quote_char=None, **options)


def scan_lines(source: str) -> pl.LazyFrame:
    return scan(source, {"line": pl.String}, separator="\x01")


def bike(source: str) -> None:
    schema = dict.fromkeys(["trip", "start", "end", "bike", "from", "to", "city"], pl.String)
    schema |= dict.fromkeys(["lon0", "lat0", "lon1", "lat1"], pl.Float64) | {"bike": pl.Int64}
    trips = (
        scan(source, schema, separator="\t", null_values=["", "NA"])
        .drop_nulls()
        .select(
            pl.col("start", "end").str.to_datetime("%m/%d/%Y %H:%M").dt.strftime("%Y-%m-%d %H:%M"),
            pl.col("bike", "from", "to", "city"),
            east=(pl.col("lon1") - pl.col("lon0")).round(6),
            north=(pl.col("lat1") - pl.col("lat0")).round(6),
        )
        .sort("bike", maintain_order=True)
        .collect(engine="streaming")
    )
    Path("out").mkdir()
    for rows in trips.partition_by("city"):
        rows.write_csv(f"out/{rows['city'][0]}.txt", **BARE_TSV)


def weather(source: str) -> None:
    keys = ["city", "date", "weather", "temp", "wind"]
    records = pl.scan_ndjson(source, schema=dict.fromkeys(keys, pl.String))
    joined = records.select(line=pl.concat_str(keys, separator=","))
    joined.unique().sort("line").sink_csv("out", **BARE_TSV)


def lines(source: str) -> None:
    # A blank line is read as null, which no filter keeps.
    scan_lines(source).filter(~pl.col("line").str.starts_with(" ")).sink_csv("out", **BARE_TSV)


def ncdc(source: str) -> None:
    line = pl.col("line").str
    (
        scan_lines(source)
        .select(
            year=line.slice(15, 4),
            tenths=line.slice(87, 5).cast(pl.Int32),
            quality=line.slice(92, 1),
        )
        .filter(pl.col("tenths") != 9999, pl.col("quality").is_in(["0", "1", "4", "5", "9"]))
        .group_by("year")
        .agg(pl.max("tenths"))
        .sort("year")
        .sink_csv("out", **BARE_TSV)
    )


def phone(source: str) -> None:
    rows = scan(source, {f"c{number}": pl.String for number in range(1, 9)}, separator="\t")
    keys = ["c1", "c3", "c4", "c5"]
    rows.select(keys).unique().sort(keys).sink_csv("out", **BARE_TSV)


def orders(source: str) -> None:
    texts = ["id", "date", "customer", "city", "category", "product", "status"]
    schema = dict.fromkeys(texts, pl.String) | {"quantity": pl.Int32, "price": pl.Float64}
    total = pl.col("total")
    (
        pl.scan_csv(source, schema=schema)
        .filter(pl.col("status") != "cancelled", pl.col("quantity") >= 2)
        .with_columns(total=pl.col("quantity") * pl.col("price"))
        .group_by("city", "category")
        .agg(orders=pl.len(), revenue=total.sum().round(2), largest=total.max().round(2))
        .sort("city", "category")
        .sink_csv("out", **BARE_TSV)
    )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (bike, weather, lines, ncdc, phone, orders)}
    jobs[sys.argv[1]](sys.argv[2])
