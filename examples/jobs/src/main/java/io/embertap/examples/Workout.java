package io.embertap.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * Moves every stage figure: it writes, reads, shuffles, spills, retries, loses a shuffle and has a task killed. It then
 * prints the stages as Spark's own REST API gives them. The argument is a directory that holds Spark's local directories.
 */
public final class Workout {
    private Workout() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder()
                .config("spark.ui.enabled", "true")
                .config("spark.ui.port", "0")
                .config("spark.ui.liveUpdate.period", "0")
                .config("spark.shuffle.spill.numElementsForceSpillThreshold", "20000")
                .getOrCreate();
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Path directory = Paths.get(arguments[0]);

        String table = directory.resolve("table").toString();
        spark.range(0, 200_000, 1, 4)
                .selectExpr("id", "id % 1000 AS shop")
                .write()
                .parquet(table);
        spark.read()
                .parquet(table)
                .repartition(3, col("shop"))
                .sortWithinPartitions("id")
                .write()
                .format("noop")
                .mode("append")
                .save();
        retryTasks(context);
        loseShuffle(context, directory);
        abortJob(context);

        // The killed task ends after its job does.
        while (Arrays.stream(spark.sparkContext().statusTracker().getExecutorInfos())
                .anyMatch(executor -> executor.numRunningTasks() > 0)) {
            Thread.sleep(100);
        }
        spark.sparkContext().listenerBus().waitUntilEmpty(60_000);
        URI stages = URI.create(spark.sparkContext().uiWebUrl().get() + "/api/v1/applications/"
                + spark.sparkContext().applicationId() + "/stages");
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(stages.toURL().openStream(), UTF_8))) {
            lines.lines().forEach(System.out::println);
        }
        spark.stop();
    }

    private static void retryTasks(JavaSparkContext context) {
        context.parallelize(Arrays.asList(1, 2, 3, 4), 4).foreach(number -> {
            if (number % 2 == 0 && TaskContext.get().attemptNumber() == 0) {
                throw new IllegalStateException("this attempt fails");
            }
        });
    }

    private static void loseShuffle(JavaSparkContext context, Path directory) throws IOException {
        JavaRDD<Integer> shuffled =
                context.parallelize(Collections.nCopies(1000, 7), 2).repartition(2);
        shuffled.count();
        for (Path file : ShuffleFiles.under(directory)) {
            Files.delete(file);
        }
        shuffled.count();
    }

    private static void abortJob(JavaSparkContext context) {
        context.setJobGroup("doomed", "One task always fails", true);
        try {
            context.parallelize(Arrays.asList(true, false), 2).foreach(sleeps -> {
                Thread.sleep(sleeps ? 600_000 : 200);
                throw new IllegalStateException("every attempt fails");
            });
        } catch (Exception expected) {
            System.err.println("The job was aborted, as planned");
        }
    }
}
