package io.embertap.examples;

import java.io.IOException;
import java.nio.file.Paths;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Collects the same sum twice, and zeroes one value in its uncompressed shuffle file in between, whichever engine wrote
 * that. The argument is a directory that holds Spark's local directories.
 */
public final class DamagedResult {
    private DamagedResult() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        SparkSession spark =
                SparkSession.builder().config("spark.shuffle.compress", "false").getOrCreate();
        String payments = Paths.get(arguments[0], "payments").toString();
        spark.range(0, 3, 1, 3).selectExpr("id", ShuffleFiles.PAYMENT).write().parquet(payments);
        Dataset<Row> byId = spark.read().parquet(payments).groupBy("id").sum("amount");

        System.out.println("total before the damage: " + total(byId));
        // Once the driver is alone, only a shuffle service can serve the file.
        while (spark.sparkContext().getConf().getBoolean("spark.dynamicAllocation.enabled", false)
                && spark.sparkContext().statusTracker().getExecutorInfos().length > 1) {
            Thread.sleep(200);
        }
        ShuffleFiles.zeroLargePayment(Paths.get(arguments[0]));
        System.out.println("total after the damage: " + total(byId));
        System.out.println(byId.queryExecution().executedPlan());
        spark.stop();
    }

    private static long total(Dataset<Row> sums) {
        return sums.collectAsList().stream().mapToLong(row -> row.getLong(1)).sum();
    }
}
