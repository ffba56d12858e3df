package io.embertap.examples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A healthy join and aggregation. */
public final class SalesReport {
    private SalesReport() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        Dataset<Row> sales = spark.range(0, 200_000, 1, 4).selectExpr("id % 1000 AS shop", "id % 97 AS amount");
        Dataset<Row> shops = spark.range(0, 1000, 1, 2).selectExpr("id AS shop", "id % 8 AS region");
        Row best = sales.join(shops.hint("merge"), "shop")
                .groupBy("region")
                .agg(sum("amount").as("total"))
                .orderBy(col("total").desc(), col("region"))
                .first();
        System.out.println("region " + best.get(0) + " sold the most: " + best.get(1));
        spark.stop();
    }
}
