package io.embertap.examples;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import scala.Tuple2;

/** Healthy shuffles of many shapes, some of which look like damage to a careless check. It prints each result. */
public final class ShuffleVariety {
    private static final List<String> QUERIES = Arrays.asList(
            "SELECT k, count(*), sum(id), max(text) FROM facts GROUP BY k",
            "SELECT count(DISTINCT text), count(DISTINCT k) FROM facts",
            "SELECT /*+ MERGE(a) */ a.k, b.text FROM facts a JOIN facts b ON a.id = b.id",
            "SELECT /*+ MERGE(h) */ h.id, f.text FROM hot h JOIN facts f ON h.k = f.id",
            "SELECT f.id FROM facts f JOIN (SELECT k FROM facts WHERE id % 5000 = 1 GROUP BY k) few ON f.k = few.k",
            "SELECT id, rank() OVER (PARTITION BY k ORDER BY id) FROM facts",
            "SELECT /*+ REPARTITION(7) */ * FROM facts",
            "SELECT /*+ REPARTITION(201, k) */ * FROM facts",
            "SELECT * FROM facts ORDER BY text, id",
            "SELECT count(*) FROM (SELECT /*+ REPARTITION(3) */ * FROM facts LIMIT 10)",
            "SELECT k, count(*) FROM facts WHERE id * id < 0 GROUP BY k",
            "SELECT /*+ REPARTITION(3, k) */ array(id, k), named_struct('t', text), IF(k = 1, NULL, 1.5D) FROM facts");

    private ShuffleVariety() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.shuffle.partitions", "8")
                .config("spark.sql.autoBroadcastJoinThreshold", "-1")
                .config("spark.sql.adaptive.autoBroadcastJoinThreshold", "1k")
                .config("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "16k")
                .config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "16k")
                .getOrCreate();
        spark.range(0, 20_000, 1, 3)
                .selectExpr("id", "id % 100 AS k", "concat('t', id % 777) AS text")
                .createOrReplaceTempView("facts");
        spark.range(0, 60_000, 1, 4)
                .selectExpr("id", "IF(id % 20 = 0, id, 1) AS k")
                .createOrReplaceTempView("hot");
        for (String query : QUERIES) {
            System.out.println(spark.sql(query).collectAsList().stream()
                    .mapToLong(Row::hashCode)
                    .sum());
        }
        System.out.println(spark.table("facts").repartition(4).takeAsList(3).size());

        JavaPairRDD<Long, String> pairs =
                spark.table("facts").javaRDD().mapToPair(row -> new Tuple2<>(row.getLong(1), row.getString(2)));
        System.out.println(pairs.groupByKey(5).count());
        System.out.println(pairs.mapValues(String::length)
                .reduceByKey(Integer::sum)
                .values()
                .reduce(Integer::sum));
        System.out.println(pairs.sortByKey().count());
        System.out.println(pairs.join(pairs.reduceByKey((left, right) -> left)).count());
        System.out.println(
                pairs.mapValues(text -> new StringBuilder(text)).repartition(3).count());
        System.out.println(pairs.partitionBy(new HashPartitioner(4))
                .mapValues(ShuffleVariety::failOnce)
                .count());
        spark.readStream()
                .format("rate-micro-batch")
                .option("rowsPerBatch", 1000)
                .load()
                .selectExpr("value % 7 AS k")
                .groupBy("k")
                .count()
                .writeStream()
                .format("memory")
                .queryName("counts")
                .outputMode("complete")
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
        System.out.println(spark.table("counts").orderBy("k").collectAsList());
        spark.stop();
    }

    /** Leaves a half-read shuffle behind, and has it read again. */
    private static String failOnce(String text) {
        if (TaskContext.get().attemptNumber() == 0 && text.equals("t5")) {
            throw new IllegalStateException("this attempt fails");
        }
        return text;
    }
}
