package io.embertap.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** Fails in each of the ways that its arguments name. It catches all but the last, which it dies of. */
public final class Failing {
    private final SparkSession spark =
            SparkSession.builder().config("spark.sql.shuffle.partitions", 2).getOrCreate();
    private final JavaSparkContext context = new JavaSparkContext(spark.sparkContext());

    private Failing() {}

    public static void main(String[] ways) throws Exception {
        Failing job = new Failing();
        for (String way : Arrays.copyOf(ways, ways.length - 1)) {
            try {
                job.fail(way);
            } catch (Exception caught) {
                job.context.parallelize(Arrays.asList(1), 1).count();
            }
        }
        job.fail(ways[ways.length - 1]);
    }

    private void fail(String way) throws Exception {
        switch (way) {
            case "result_too_large":
                one().map(item -> noise(3 << 20)).collect();
                break;
            case "task_too_large":
                context.parallelize(Collections.singletonList(noise(3 << 20)), 1)
                        .count();
                break;
            case "not_serializable":
                one().map(item -> new Object()).collect();
                break;
            case "kryo_buffer":
                shuffled()
                        .aggregateByKey(noise(3 << 20), (sum, item) -> sum, (sum, other) -> sum)
                        .count();
                break;
            case "driver_heap":
                FailingTasks.fillHeap();
                break;
            case "flaky":
                one().foreach(item -> FailingTasks.failOnce());
                break;
            case "heap_behind_fetch":
                shuffled().foreach(pair -> FailingTasks.fillHeapOnce());
                break;
            case "shuffle_fetch":
            case "shuffle_block_corrupt":
                damageShuffle(way.equals("shuffle_fetch"));
                break;
            case "cancelled":
                one().foreach(item -> {
                    SparkContext.getOrCreate().cancelAllJobs();
                    Thread.sleep(2000);
                });
                break;
            default:
                if (!FailingQueries.fail(spark, way)) {
                    one().foreach(item -> FailingTasks.fail(way));
                }
        }
    }

    private void damageShuffle(boolean delete) throws IOException {
        JavaPairRDD<Integer, Integer> shuffle = shuffled();
        shuffle.count();
        for (Path file : ShuffleFiles.under(Paths.get("."))) {
            if (delete) {
                Files.delete(file);
            } else {
                Files.write(file, noise((int) Files.size(file)));
            }
        }
        shuffle.count();
    }

    private JavaPairRDD<Integer, Integer> shuffled() {
        return one().mapToPair(item -> new Tuple2<>(item, item)).partitionBy(new HashPartitioner(1));
    }

    private JavaRDD<Integer> one() {
        return context.parallelize(Arrays.asList(1), 1);
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
