package io.embertap.examples;

import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Three streaming queries that are each in trouble, and one that only waits for files in the directory given. */
public final class AilingStreams {
    private AilingStreams() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.shuffle.partitions", "1")
                .getOrCreate();
        Dataset<Row> ticks = spark.readStream()
                .format("rate")
                .option("rowsPerSecond", 10)
                .option("numPartitions", 1)
                .load();

        spark.readStream()
                .text(arguments[0])
                .writeStream()
                .queryName("waiting")
                .format("noop")
                .start();
        ticks.selectExpr("assert_true(value < 5)")
                .writeStream()
                .queryName("failing")
                .format("noop")
                .start();
        ticks.selectExpr("IF(value < 0, timestamp, TIMESTAMP '2020-01-01 00:00:00') AS sent")
                .withWatermark("sent", "1 minute")
                .writeStream()
                .queryName("timeless")
                .format("noop")
                .start();
        // Each batch takes longer than the one before, during which its rows arrived.
        VoidFunction2<Dataset<Row>, Long> slowSink = (batch, id) -> {
            batch.count();
            Thread.sleep(1500 + 700 * id);
        };
        ticks.writeStream().queryName("slow").foreachBatch(slowSink).start().awaitTermination();
    }
}
