"""Prints, for each query, whether the listener takes its result to depend on its partitions."""

import tempfile

from pyspark.sql import SparkSession
from pyspark.sql import functions as f

spark = SparkSession.builder.getOrCreate()
rows = spark.range(100).withColumn("key", f.col("id") % 7)
rows.createTempView("rows")
wide = rows.select("*", *[(f.col("id") + n).alias(f"c{n}") for n in range(40)])


def write(query):
    return spark.sql(f"INSERT OVERWRITE DIRECTORY '{tempfile.mkdtemp(dir='.')}' USING json {query}")


queries = {
    "sample": rows.sample(0.5, seed=1),
    "split": rows.randomSplit([1.0, 1.0], seed=1)[0],
    "strata": rows.sampleBy("key", {1: 0.5}, seed=1),
    "wide_id": wide.withColumn("row", f.monotonically_increasing_id()),
    "cached": rows.withColumn("dice", f.rand(1)).cache().groupBy().sum("dice"),
    "subquery": spark.sql("SELECT * FROM rows WHERE id < (SELECT max(n) FROM (SELECT randn(1) AS n FROM rows))"),
    "case": spark.sql("WITH t AS (SELECT CASE WHEN id > 1 THEN uuid() END FROM rows) SELECT * FROM t"),
    "written": write("SELECT spark_partition_id() AS part FROM rows"),
    "first": rows.groupBy("key").agg(f.first("id")),
    "one_per_key": rows.dropDuplicates(["key"]),
    "plain_distinct": rows.distinct(),
    "plain_join": wide.join(rows, "key").groupBy("key").agg(f.countDistinct("c1"), f.avg("c2")).orderBy("key").limit(3),
    "plain_window": spark.sql("SELECT rank() OVER (PARTITION BY key ORDER BY id), sum(id) OVER () FROM rows"),
    "plain_local": spark.sql("SELECT 'rand(1)' AS rand FROM VALUES (1), (2)"),
    "plain_written": write("SELECT * FROM rows"),
}
for name, query in queries.items():
    execution = query._jdf.queryExecution()
    execution.executedPlan()
    print(name, spark._jvm.io.embertap.listener.plan.PartitionSensitivity.of(execution))
spark.stop()
