package io.embertap.examples;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Fails in its own code, on the one order whose currency has no rate. */
public final class ConvertPrices {
    private ConvertPrices() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.udf().register("to_euros", (UDF1<String, Double>) ConvertPrices::rateOf, DataTypes.DoubleType);
        try {
            spark.range(0, 1000, 1, 2)
                    .selectExpr("sum(to_euros(IF(id = 777, 'CHF', 'USD')))")
                    .collectAsList();
        } finally {
            spark.stop();
        }
    }

    private static double rateOf(String currency) {
        if (!currency.equals("USD")) {
            throw new IllegalArgumentException("no rate for " + currency);
        }
        return 0.9;
    }
}
