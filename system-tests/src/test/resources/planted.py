"""Puts each value of a JSON list into rows, errors, literals and partition paths. Every failure is planned."""
import json
import os
import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

with open(sys.argv[1], encoding="utf-8") as file:
    late_secret, *values = json.load(file)
spark = SparkSession.builder.config("spark.sql.ansi.enabled", "true").getOrCreate()
spark.sparkContext.setLogLevel("OFF")


def refuse(value):
    raise ValueError(f"no consent for {value}")


def rows(value):
    return spark.range(0, 1, 1, 1).select(F.concat(F.lit(value), F.col("id").cast("string")).alias("name"))


def malformed(value, path):
    rows(value).write.csv(path)
    spark.read.schema("name int").option("mode", "FAILFAST").csv(path).collect()


def partitioned(value, path):
    rows(value).withColumn("age", F.lit("old")).write.partitionBy("name").parquet(path)
    folder = next(name for name in os.listdir(path) if name.startswith("name="))
    spark.read.schema("age int").parquet(f"{path}/{folder}").collect()


def statement(value, _):
    quoted = value.replace("\\", "\\\\").replace("'", "\\'")
    query = f"SELECT count(*) FROM range(9) AS query72 WHERE string(id) <> '{quoted}'"
    spark.sparkContext.setJobDescription(query)
    spark.sql(query).collect()
    spark.sparkContext.setJobDescription(None)
    spark.sql(query.replace("string(id)", "absent")).collect()


def stream(value, _):
    source = spark.readStream.format("rate").load()
    source.writeStream.foreachBatch(lambda batch, number: refuse(value)).start().awaitTermination()


PLACES = [
    malformed,
    partitioned,
    statement,
    lambda value, _: rows(value).selectExpr("map(name, 1, name, 2)").collect(),
    lambda value, _: rows(value).select(F.col("name").cast("int")).collect(),
    lambda value, _: rows(value).select(F.raise_error("name")).collect(),
    lambda value, path: rows(value).select(F.udf(refuse)("name")).write.parquet(path),
    lambda value, _: spark.sparkContext.parallelize([value], 1).map(refuse).count(),
    stream,
]
for number, value in enumerate(values):
    try:
        PLACES[number % len(PLACES)](value, os.path.abspath(f"out/c{number}"))
    except Exception:
        print("failed")

# No query's start lists this setting, and only its key says that it is a secret.
spark.conf.set("fs.s3a.secret.key", late_secret)
spark.sparkContext.setJobDescription(f"upload as {late_secret}")
spark.sparkContext.parallelize([1], 1).count()
spark.stop()
