"""The bike job in Spark's DataFrame API. `spark-submit spark_dataframe.py INPUT OUTPUT`."""

import sys

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as f

SCHEMA = (
    "trip string, began string, ended string, bike long, origin string, goal string, city string, "
    "lon0 decimal(9,6), lat0 decimal(9,6), lon1 decimal(9,6), lat1 decimal(9,6)"
)


def time(name: str) -> Column:
    return f.date_format(f.to_timestamp(name, "M/d/yyyy H:mm"), "yyyy-MM-dd HH:mm").alias(name)


def change(first: str, last: str) -> Column:
    text = (f.col(last) - f.col(first)).cast("string")
    return f.rtrim(f.rtrim(text, f.lit("0")), f.lit(".")).alias(last)


def main(source: str, target: str) -> None:
    spark = SparkSession.builder.config("spark.sql.session.timeZone", "UTC").getOrCreate()
    trips = (
        spark.read.csv(source, SCHEMA, sep="\t", quote="", nullValue="NA")
        .dropna()
        .select(
            *(time("began"), time("ended"), "bike", "origin", "goal"),
            f.col("city").alias("shown_city"),
            *(change("lon0", "lon1"), change("lat0", "lat1"), "city"),
            f.monotonically_increasing_id().alias("position"),
        )
        .repartition("city")
        .sortWithinPartitions("city", "bike", "position")
        .drop("position")
    )
    options = {"sep": "\t", "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false"}
    trips.write.options(**options).partitionBy("city").csv(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
