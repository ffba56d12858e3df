package io.embertap.examples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * Loses map output when half of its reducers have finished, and prints how many rows and distinct ids came out. The
 * arguments are a directory that holds Spark's local directories, the shuffle's kind, and {@code kill} to end an
 * executor or {@code delete} to remove the shuffle's files.
 */
public final class UnstableRetry {
    private static final int ROWS = 20_000;
    private static final int PARTITIONS = 8;

    private UnstableRetry() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.shuffle.partitions", PARTITIONS)
                .config("spark.sql.adaptive.coalescePartitions.enabled", "false")
                .getOrCreate();
        String directory = arguments[0];
        boolean kill = arguments[2].equals("kill");
        spark.udf()
                .register(
                        "dice",
                        functions
                                .udf(
                                        (UDF0<Integer>) () ->
                                                ThreadLocalRandom.current().nextInt(1000),
                                        DataTypes.IntegerType)
                                .asNondeterministic());
        spark.udf()
                .register(
                        "trip",
                        functions
                                .udf((UDF1<Long, Long>) id -> trip(id, directory, kill), DataTypes.LongType)
                                .asNondeterministic());

        if (arguments[1].equals("float_sum")) {
            // A cold executor may get only the first map task, and then it reads its blocks in a rerun's order.
            shuffle(spark, arguments[1]).collectAsList();
        }
        Dataset<Row> ids = shuffle(spark, arguments[1]).withColumn("id", expr("trip(id)"));
        try {
            List<Row> rows = ids.collectAsList();
            System.out.println(rows.size() + " rows, "
                    + rows.stream().map(row -> row.get(0)).distinct().count() + " distinct");
        } catch (Exception failure) {
            System.out.println(failure instanceof SparkException ? "aborted" : failure.toString());
        }
        spark.stop();
    }

    private static Dataset<Row> shuffle(SparkSession spark, String kind) {
        Dataset<Row> ids = spark.range(0, ROWS, 1, PARTITIONS).toDF();
        switch (kind) {
            case "random_key":
                return ids.repartition(PARTITIONS, expr("dice()"));
            case "random_filter":
                return ids.where("dice() < 500").repartition(PARTITIONS, col("id"));
            case "float_sum":
                // Blocks arrive in another order when some of them are local, and a sum's last digits follow the order.
                return ids.repartition(PARTITIONS, expr("id % 977"))
                        .groupBy(expr("id % 100").as("id"))
                        .agg(expr("sum(sqrt(id))"));
            default:
                return ids.repartition(PARTITIONS, col("id"));
        }
    }

    private static long trip(long id, String directory, boolean kill) throws IOException {
        if (TaskContext.get().partitionId() == PARTITIONS / 2 && new File(directory, "tripped").createNewFile()) {
            if (kill) {
                Runtime.getRuntime().halt(1);
            }
            for (Path file : ShuffleFiles.under(Paths.get(directory))) {
                Files.delete(file);
            }
        }
        return id;
    }
}
