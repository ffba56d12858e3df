"""RDD jobs whose map output is lost after their first reader. Each case is an app, and prints whether its rows are whole.

The arguments are a directory, a prefix for the names of apps and clusters, and the cases. Left alone, each case gives
the ids 0 to ROWS - 1.
"""
import collections
import datetime
import decimal
import glob
import operator
import os
import random
import sys

from pyspark import TaskContext
from pyspark.sql import Row, SparkSession, functions as F

DIRECTORY = sys.argv[1]
ROWS = 6000
Visit = collections.namedtuple("Visit", "id tags")


def attempt():
    return int(os.path.exists(lost))


def dice(rows, sides):
    """Random keys, which are sure to differ on a rerun."""
    generator = random.Random(1000 * attempt() + TaskContext.get().partitionId())
    return ((generator.randrange(sides), row) for row in rows)


def scramble(rows):
    """Another order on each attempt, as after a shuffle. It also moves the cuts between batches."""
    rows = list(rows)
    random.Random(attempt()).shuffle(rows)
    return rows


def rich(number):
    """Equal on each attempt, but pickled otherwise: the first shares one string, and a rerun makes each anew."""
    text = "a shared text" if attempt() == 0 else " ".join(["a", "shared", "text"])
    parts = scramble(range(0, 64, 8))
    return Row(id=number, text=text, again=text, visit=Visit(number, set(parts)), by_name={str(n): n for n in parts},
               day=datetime.date(2020, 1, 1), price=decimal.Decimal(number), big=2 ** 70, raw=bytearray(b"xy"))


def ids(spark):
    return spark.sparkContext.parallelize(range(ROWS), 2)


def pairs(spark):
    return ids(spark).mapPartitions(scramble).map(lambda n: (n % 50, n))


def frame(spark, column):
    return spark.range(0, ROWS, 1, 2).select(column.alias("other"), "id")


def uuid():
    return F.expr("java_method('java.util.UUID', 'randomUUID')")


def float_sums(spark):
    roots = ids(spark).map(lambda n: (n // 100, n ** 0.5)).mapPartitions(scramble)
    return roots.reduceByKey(operator.add, 2).flatMap(lambda pair: range(100 * pair[0], 100 * pair[0] + 100))


CASES = {
    "random_key": lambda spark: ids(spark).mapPartitions(lambda rows: dice(rows, 256)).partitionBy(2).values(),
    # Both attempts have the same four keys, and so the same number of records.
    "salted_join": lambda spark: ids(spark).mapPartitions(lambda rows: dice(rows, 4))
        .join(spark.sparkContext.parallelize([(salt, None) for salt in range(4)], 1), 2).map(lambda pair: pair[1][0]),
    "reordered_repartition": lambda spark: ids(spark).mapPartitions(scramble).repartition(2),
    "frame_round_robin": lambda spark: frame(spark, uuid()).repartition(2).rdd.map(lambda row: row.id),
    "frame_random_key": lambda spark: frame(spark, uuid()).repartition(2, "other").rdd.map(lambda row: row.id),

    "partition_by": lambda spark: pairs(spark).mapValues(rich).partitionBy(2).map(lambda pair: pair[1].id),
    "reduce_by_key": lambda spark: pairs(spark).mapValues(lambda n: [n]).reduceByKey(operator.add, 2)
        .flatMap(lambda pair: pair[1]),
    "group_by_key": lambda spark: pairs(spark).groupByKey(2).flatMap(lambda pair: pair[1]),
    "distinct": lambda spark: ids(spark).flatMap(lambda n: [n, n]).mapPartitions(scramble).distinct(2),
    "sort_by_key": lambda spark: pairs(spark).sortByKey(numPartitions=2).values(),
    "join": lambda spark: pairs(spark).join(spark.sparkContext.parallelize([(key, "x") for key in range(50)], 1), 2)
        .map(lambda pair: pair[1][0]),
    "repartition": lambda spark: ids(spark).map(rich).repartition(2).map(lambda row: row.id),
    "float_sums": float_sums,
    "frame_steady": lambda spark: frame(spark, F.xxhash64("id")).repartition(2).rdd.map(lambda row: row.id),
}


def lose_output(rows):
    rows = list(rows)
    if TaskContext.get().partitionId() == 0 and attempt() == 0:
        for file in glob.glob(DIRECTORY + "/blockmgr-*/*/shuffle_*"):
            os.remove(file)
        open(lost, "x").close()
    return rows


for case in sys.argv[3:]:
    lost = os.path.join(DIRECTORY, case + ".lost")
    name = sys.argv[2] + case
    session = (SparkSession.builder.appName(name).config("spark.embertap.cluster", name)
               .master("local[1,4]").config("spark.local.dir", DIRECTORY).getOrCreate())
    found = CASES[case](session).mapPartitions(lose_output).collect()
    print(case, "whole" if sorted(found) == list(range(ROWS)) else "wrong")
    session.stop()
