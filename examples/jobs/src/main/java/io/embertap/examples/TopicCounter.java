package io.embertap.examples;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** Writes to Kafka and streams it back, through Spark's own connector. The arguments are the broker and a topic. */
public final class TopicCounter {
    private TopicCounter() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.shuffle.partitions", "2")
                .getOrCreate();
        spark.range(300)
                .selectExpr("CAST(id AS STRING) AS value")
                .write()
                .format("kafka")
                .option("kafka.bootstrap.servers", arguments[0])
                .option("topic", arguments[1])
                .save();
        spark.readStream()
                .format("kafka")
                .option("kafka.bootstrap.servers", arguments[0])
                .option("subscribe", arguments[1])
                .option("startingOffsets", "earliest")
                .option("maxOffsetsPerTrigger", 100)
                .load()
                .groupBy()
                .count()
                .writeStream()
                .queryName("counts")
                .format("memory")
                .outputMode("complete")
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
        System.out.println(spark.table("counts").first().get(0) + " records");
        spark.stop();
    }
}
