"""Steps of a pipeline that are certain only in part. Each is described as "step: round".

They run three times: first, split another way, and after one row of their file has been damaged. With the argument
"tables" they are MERGEs, which need Delta and Iceberg.
"""
import os
import sys
import uuid

from pyspark.sql import SparkSession, Window, functions as F

spark = SparkSession.builder.getOrCreate()
describe = spark.sparkContext.setJobDescription
FOLDER = os.path.abspath("orders")
FILE = f"{FOLDER}/{uuid.uuid4()}.csv"


def store(file, last_row):
    """The name, size and time stay the same, as they would after damage. Ids repeat and days tie."""
    os.makedirs(FOLDER, exist_ok=True)
    with open(file, "w") as out:
        out.writelines(f"{n % 300},{n % 5},{n % 7},{n},{'Berlin' if n % 2 else 'Lyon'}\n" for n in range(900))
        out.write(last_row + "\n")
    os.utime(file, (0, 0))


def orders():
    return spark.read.schema("id long, shop int, day int, amount long, city string").csv(FOLDER)


def write(rows):
    rows.write.mode("overwrite").parquet("out")


def numbered():
    return orders().withColumn("n", F.row_number().over(Window.partitionBy("shop").orderBy(F.desc("day"))))


def stamped():
    return orders().withColumn("loaded_at", F.current_timestamp())


def through_a_cache(action):
    kept = orders().filter("amount > 5").cache()
    action(kept)
    kept.unpersist()


def merge(table):
    orders().groupBy("id").agg(F.sum("amount").alias("total")).createOrReplaceTempView("totals")
    spark.sql(f"""MERGE INTO {table} t USING totals s ON t.id = s.id
        WHEN MATCHED THEN UPDATE SET total = s.total, loaded_at = current_timestamp()
        WHEN NOT MATCHED THEN INSERT (id, total, loaded_at) VALUES (s.id, s.total, current_timestamp())""")


def merge_and_roll_back(table):
    merge("lake." + table)
    describe("roll back")
    first = spark.sql(f"SELECT snapshot_id FROM lake.{table}.snapshots ORDER BY committed_at").first()[0]
    spark.sql(f"CALL lake.system.set_current_snapshot('{table}', {first})")


STEPS = {
    "load timestamp": lambda: write(stamped()),
    "random id": lambda: write(orders().repartition(F.rand()).withColumn("token", F.expr("uuid()"))),
    "udf": lambda: write(orders().withColumn("shouted", F.udf(str.upper)("city"))),
    "dropDuplicates": lambda: write(orders().repartition("amount").dropDuplicates(["id"])),
    "row_number": lambda: write(numbered()),
    "latest by row_number": lambda: write(numbered().filter("n = 1")),
    "rounded average": lambda: orders().groupBy("shop").agg(F.round(F.avg(F.col("amount") / 7), 2)).collect(),
    "pivot": lambda: write(orders().groupBy("shop").pivot("city", ["Berlin", "Lyon"]).sum("amount")
                           .select("*", F.lit("Ottoline"), F.current_date())),
    "show": lambda: orders().orderBy(F.desc("shop")).show(3),
    "cached": lambda: through_a_cache(lambda kept: write(kept.groupBy("shop").count())),
    "cached as it is": lambda: through_a_cache(write),
}
REFUSED = {
    "timestamp in a filter": lambda: stamped().filter("loaded_at > '2020-01-01'"),
    "timestamp in a join": lambda: stamped().join(stamped().select("loaded_at").distinct(), "loaded_at"),
    "timestamp in a group": lambda: stamped().groupBy("shop", "loaded_at").count(),
    "timestamp in an order": lambda: stamped().orderBy("loaded_at"),
    "duplicate in a filter": lambda: orders().dropDuplicates(["id"]).filter("amount < 300"),
    "duplicate in a join": lambda: orders().dropDuplicates(["id"]).join(spark.range(300).toDF("amount"), "amount"),
    "duplicate in a group": lambda: orders().dropDuplicates(["id"]).groupBy("day").count(),
    "duplicate in an order": lambda: orders().dropDuplicates(["id"]).orderBy("amount"),
    "duplicate as a key": lambda: orders().dropDuplicates(["id"]).dropDuplicates(["day"]),
    "latest in a filter": lambda: numbered().filter("n = 1").filter("amount < 300"),
}

if "tables" in sys.argv:
    spark.conf.set("spark.sql.shuffle.partitions", 2)
    ROWS = "AS SELECT id, 0L AS total, current_timestamp() AS loaded_at FROM range(200, 400)"
    spark.sql(f"CREATE TABLE totals_in_delta USING delta {ROWS}")
    spark.sql(f"CREATE TABLE lake.db.copied USING iceberg {ROWS}")
    spark.sql(f"CREATE TABLE lake.db.marked USING iceberg TBLPROPERTIES ('write.merge.mode' = 'merge-on-read') {ROWS}")
    STEPS = {
        "delta merge": lambda: merge("totals_in_delta"),
        "iceberg merge": lambda: merge_and_roll_back("db.copied"),
        "iceberg merge on read": lambda: merge_and_roll_back("db.marked"),
    }

for name, last_row, splits in (("first", "900,9,1,10,Lyon", 1), ("split", "900,9,1,10,Lyon", 5), ("damaged", "901,8,1,11,Lyon", 2)):
    store(FILE, last_row)
    spark.conf.set("spark.sql.shuffle.partitions", splits)
    spark.conf.set("spark.sql.files.maxPartitionBytes", 20000 // splits)
    spark.conf.set("spark.sql.adaptive.enabled", name != "split")
    for step, run in STEPS.items():
        describe(f"{step}: {name}")
        run()

if "tables" in sys.argv:
    spark.sql("UPDATE lake.db.copied SET total = 1 WHERE id = 200")
    describe("iceberg merge: changed target")
    merge("lake.db.copied")
    for name, mode in (("from delta", "auto"), ("materialised", "all")):
        describe(f"delta merge: {name}")
        spark.conf.set("spark.databricks.delta.merge.materializeSource", mode)
        spark.sql("""MERGE INTO totals_in_delta t USING (SELECT id, total + 1 AS total FROM totals_in_delta) s ON t.id = s.id
            WHEN MATCHED THEN UPDATE SET total = s.total""")
    spark.stop()
    sys.exit()

for step, rows in REFUSED.items():
    describe(f"{step}: refused")
    write(rows())


def total(name, rows):
    describe(f"total: {name}")
    print(name, rows.agg(F.sum("amount")).collect()[0][0])


# A new file is another input, but not to a cache that was filled before it came.
kept = orders().cache()
total("cached", kept)
store(f"{FOLDER}/{uuid.uuid4()}.csv", "902,7,1,12,Lyon")
total("stale", orders())
spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
total("other settings", orders())
spark.conf.unset("spark.sql.session.timeZone")
kept.unpersist()
total("uncached", orders())
total("cached anew", orders().cache())

# Nor is it to a DataFrame that has run before.
describe("count: before")
spark.sql("CREATE TABLE counted USING parquet AS SELECT id FROM range(10)")
count = spark.sql("SELECT count(*) FROM counted")
count.collect()
spark.sql("INSERT INTO counted VALUES (10)")
for name, rows in (("held", count), ("fresh", spark.sql("SELECT count(*) FROM counted"))):
    describe(f"count: {name}")
    print(name, rows.collect()[0][0])
spark.stop()
