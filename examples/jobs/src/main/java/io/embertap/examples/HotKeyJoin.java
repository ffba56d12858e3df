package io.embertap.examples;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** A join in which one key has nearly all the rows, followed by slow work on each row. */
public final class HotKeyJoin {
    private HotKeyJoin() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.autoBroadcastJoinThreshold", "-1")
                .getOrCreate();
        spark.udf().register("look_up", (UDF1<Long, Long>) HotKeyJoin::lookUp, DataTypes.LongType);
        Dataset<Row> clicks = spark.range(0, 200_000, 1, 8)
                .selectExpr("id", "IF(id % 10 = 0, id, 1) AS user", "sha2(CAST(id AS STRING), 512) AS token");
        Dataset<Row> users = spark.range(0, 200_000, 1, 2).selectExpr("id AS user", "id % 50 AS country");
        clicks.join(users, "user")
                .selectExpr("look_up(id + country)", "token")
                .write()
                .format("noop")
                .mode("append")
                .save();
        spark.stop();
    }

    /** Stands for a call to another service, so that the time is the same on any machine. */
    private static Long lookUp(Long id) throws InterruptedException {
        if (id % 301 == 0) {
            Thread.sleep(10);
        }
        return id;
    }
}
