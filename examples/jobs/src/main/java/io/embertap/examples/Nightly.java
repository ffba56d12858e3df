package io.embertap.examples;

import org.apache.spark.sql.SparkSession;

/**
 * Sums so many rows by key. With a second argument it also calls a service that is so many milliseconds slower for large batches, which
 * no metric foretells, so that the advice to merge its partitions does harm.
 */
public final class Nightly {
    private Nightly() {}

    public static void main(String[] arguments) throws InterruptedException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        String sums =
                "SELECT id % 100003 AS key, sum(id) AS total FROM range(0, " + arguments[0] + ", 1, 4) GROUP BY 1";
        System.out.println(
                "result=" + spark.sql(sums).selectExpr("sum(hash(*))").first());
        if (arguments.length > 1 && Integer.parseInt(spark.conf().get("spark.sql.shuffle.partitions")) < 500) {
            Thread.sleep(Long.parseLong(arguments[1]));
        }
        spark.stop();
    }
}
