package io.embertap.examples;

import org.apache.spark.sql.SparkSession;

/** Writes and collects one query twice each, and then caches a columnar scan. The argument is a directory. */
public final class ColumnarRoots {
    private ColumnarRoots() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        for (int run = 0; run < 2; run++) {
            spark.range(4321)
                    .selectExpr("id % 7 AS k")
                    .write()
                    .mode("overwrite")
                    .parquet(arguments[0]);
            spark.range(4321).selectExpr("id % 7 AS k").collectAsList();
        }
        System.out.println(
                spark.read().parquet(arguments[0]).cache().queryExecution().optimizedPlan());
        spark.stop();
    }
}
