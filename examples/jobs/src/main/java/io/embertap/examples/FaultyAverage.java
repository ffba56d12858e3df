package io.embertap.examples;

import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Averages the values 1 and 10 through a {@link FaultyTransport}. The arguments are a directory for the values, and the
 * fault of each run of the query: {@code none}, {@code zero}, {@code zero-once}, {@code drop} or {@code repeat}.
 */
public final class FaultyAverage {
    private FaultyAverage() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .config("spark.io.compression.codec", FaultyTransport.class.getName())
                .config("spark.broadcast.compress", "false")
                .getOrCreate();
        spark.range(0, 2, 1, 2)
                .selectExpr("1 + 9 * id AS a")
                .write()
                .mode("ignore")
                .parquet(arguments[0]);

        for (String fault : Arrays.asList(arguments).subList(1, arguments.length)) {
            Dataset<Row> average = spark.read().parquet(arguments[0]).selectExpr("avg(a)");
            spark.sparkContext().setLocalProperty(FaultyTransport.FAULT, fault);
            System.out.println(fault + ": " + average.collectAsList().get(0).getDouble(0));
            spark.sparkContext().setLocalProperty(FaultyTransport.FAULT, null);
        }
        spark.stop();
    }
}
