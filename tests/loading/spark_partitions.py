"""For spark-submit: saves the rows of each FOLDER as FOLDER.json, and partitions in.jsonl."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for folder in sys.argv[1:]:
    rows = spark.read.csv(folder, header=True).collect()
    Path(f"{folder}.json").write_text(json.dumps([row.asDict() for row in rows]))
spark.read.json("in.jsonl").write.partitionBy("the key", "_part").csv("theirs", header=True)
