"""Ends in the way that its argument names. A test finds each fatal line by the comment after it."""
import os
import resource
import sys
import tempfile
import threading
import time
import traceback

from pyspark.sql import SparkSession, functions as F

way = sys.argv[1]
if way == "no_context":
    import absent_module
spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 2).getOrCreate()
rows = spark.range(0, 4, 1, 1)
one = spark.sparkContext.parallelize([1], 1)


def flaky(row):
    from pyspark import TaskContext

    if TaskContext.get().attemptNumber() == 0:
        raise TimeoutError("Mary's line is busy")


def price(number):
    return {}["Mary"]  # udf


def with_fallback():
    try:
        spark.read.parquet("absent")
    except Exception:
        price(0)


def open_all(row):
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    return [open(os.devnull) for _ in range(100)]  # process_limit


def sink(batch, number):
    raise ValueError("Mary's order")  # stream


def release(directory):
    time.sleep(25)
    open(directory + "/_SUCCESS").read()


if way == "udf":
    one.foreach(flaky)
    rows.select(F.udf(price)("id")).collect()
elif way == "driver":
    raise RuntimeError("Mary has too few rows")  # driver
elif way == "table":
    try:
        spark.table("sales.daily_orders").count()  # table
    finally:
        spark.stop()
elif way == "wrapped":
    try:
        spark.read.parquet("absent")  # wrapped
    except Exception as error:
        raise RuntimeError("the first step failed") from error
elif way == "fallback":
    with_fallback()
elif way in ("caught", "exit"):
    try:
        rows.select(F.udf(price)("id")).collect()
    except Exception:
        traceback.print_exc()
    rows.count()
    sys.exit(0 if way == "caught" else 5)
elif way == "python_environment":
    one.foreach(lambda row: __import__("absent_module"))  # python_environment
elif way == "python_memory":
    one.foreach(lambda row: bytearray(1 << 60))  # python_memory
elif way == "container_memory":
    one.foreach(lambda row: (b"x" * (900 << 20), time.sleep(10)))
elif way == "driver_container":
    held = b"x" * (900 << 20)
    time.sleep(600)
elif way == "python_crash":
    one.foreach(lambda row: os._exit(1))  # python_crash
elif way == "not_serializable":
    lock = threading.Lock()
    one.foreach(lambda row: lock)  # not_serializable
elif way == "process_limit":
    one.foreach(open_all)
elif way == "stream":
    spark.readStream.format("rate").load().writeStream.queryName("clicks").foreachBatch(sink).start().awaitTermination()
elif way == "stream_state":
    for total in ("count(value)", "max(value)"):
        rows.selectExpr("string(id)").write.mode("append").text("inbox")
        totals = spark.readStream.text("inbox").selectExpr(total).writeStream.format("noop").outputMode("complete")
        totals.option("checkpointLocation", "checkpoint").trigger(availableNow=True).start().awaitTermination()  # stream_state
elif way == "stream_stopped":
    query = spark.readStream.format("rate").load().select(F.udf(lambda value: time.sleep(3))("value")).writeStream.format("noop").start()
    time.sleep(8)
    query.stop()
elif way == "commit":
    # The commit's last step blocks on a pipe that nobody reads yet.
    out = tempfile.mkdtemp(dir=".")
    os.mkfifo(out + "/_SUCCESS")
    threading.Thread(target=release, args=[out], daemon=True).start()
    rows.write.mode("append").json(out)
elif way == "wait":
    rows.count()
    print("waiting", flush=True)
    time.sleep(600)
spark.stop()
