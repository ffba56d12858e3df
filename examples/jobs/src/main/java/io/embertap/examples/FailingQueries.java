package io.embertap.examples;

import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The ways in which a query of {@link Failing} fails. Its files go in the working directory. */
final class FailingQueries {
    private FailingQueries() {}

    /** Returns false for a way that is no query's. */
    static boolean fail(SparkSession spark, String way) throws Exception {
        switch (way) {
            case "invalid_query":
                spark.sql("SELECT * FROM sales.daily_orders").collectAsList();
                break;
            case "bad_value":
                spark.conf().set("spark.sql.ansi.enabled", "true");
                spark.range(1)
                        .selectExpr("CAST(concat('Java heap space ', id) AS INT)")
                        .collectAsList();
                break;
            case "missing_input":
                spark.read().parquet("landing/orders").count();
                break;
            case "input_replaced":
                spark.range(1).write().parquet(way);
                Dataset<Row> listed = spark.read().parquet(way);
                spark.range(1).write().mode("overwrite").parquet(way);
                listed.collectAsList();
                break;
            case "output_exists":
                spark.range(1).write().json(".");
                break;
            case "corrupt_file":
                Files.write(Paths.get("torn.parquet"), new byte[100]);
                spark.read().parquet("torn.parquet").count();
                break;
            case "schema_mismatch":
                spark.range(1).write().parquet(way);
                spark.read().schema("id STRING").parquet(way).collectAsList();
                break;
            case "execution_memory":
                spark.range(0, 4, 1, 1)
                        .selectExpr("repeat(CAST(id AS STRING), 20000000) s")
                        .sortWithinPartitions("s")
                        .write()
                        .format("noop")
                        .mode("overwrite")
                        .save();
                break;
            case "broadcast_timeout":
                spark.conf().set("spark.sql.adaptive.enabled", "false");
                spark.conf().set("spark.sql.broadcastTimeout", "1");
                Dataset<Long> slow = spark.range(0, 1, 1, 1)
                        .where("java_method('java.lang.Thread', 'sleep', 3000L + id) IS NOT NULL");
                spark.range(0, 900, 1, 1).join(slow, "id").collectAsList();
                break;
            default:
                return false;
        }
        return true;
    }
}
