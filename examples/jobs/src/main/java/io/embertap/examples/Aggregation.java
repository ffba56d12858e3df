package io.embertap.examples;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A small aggregation, whose speed depends on its shuffle settings. */
public final class Aggregation {
    private Aggregation() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        List<Row> pages = spark.range(0, 100_000, 1, 2)
                .selectExpr("id % 5000 AS page")
                .groupBy("page")
                .count()
                .collectAsList();
        System.out.println(pages.size() + " pages were visited");
        spark.stop();
    }
}
