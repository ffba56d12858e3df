package io.embertap.examples;

import static org.apache.spark.sql.functions.col;

import org.apache.spark.sql.SparkSession;

/** Sorts about 300 MB, which spills unless its tasks are small enough for their memory. */
public final class LargeSort {
    private LargeSort() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.range(0, 600_000, 1, 4)
                .selectExpr("hash(id) AS key", "repeat(CAST(id + 1000000000 AS STRING), 50) AS text")
                .repartition(col("key"))
                .sortWithinPartitions("key")
                .write()
                .format("noop")
                .mode("append")
                .save();
        spark.stop();
    }
}
