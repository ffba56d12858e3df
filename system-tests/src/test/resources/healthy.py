"""Correct PySpark work, twice over with different splits. It prints each result."""
import sys

from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
spark.range(0, 5000, 1, 4).withColumn("k", F.col("id") % 50).write.mode("ignore").parquet(sys.argv[1])
double = F.udf(lambda k: 2 * k, "long")

for partitions in (3, 7):
    spark.conf.set("spark.sql.shuffle.partitions", partitions)
    facts = spark.read.parquet(sys.argv[1])
    print(sorted(facts.groupBy("k").sum("id").collect()))
    print(facts.groupBy("k").count().orderBy("count", "k").limit(3).collect())
    for code_version in ("", "1"):
        spark.conf.set("spark.embertap.results.codeVersion", code_version)
        print(sorted(facts.groupBy(double("k")).count().collect()))

    pairs = spark.sparkContext.parallelize(range(5000), 3).map(lambda n: (n % 9, n))
    print(sorted(pairs.reduceByKey(lambda a, b: a + b, partitions).collect()))
    print(pairs.repartition(partitions).sortByKey().count())
spark.stop()
