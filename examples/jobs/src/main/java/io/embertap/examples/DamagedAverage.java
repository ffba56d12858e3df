package io.embertap.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Averages the values 1 and 10 once, in local mode, and zeroes the 10 in its uncompressed shuffle file, whichever engine
 * wrote that. The arguments are a directory that holds Spark's local directories, and {@code passing} or {@code lasting}.
 * Passing damage is undone when a task has failed.
 */
public final class DamagedAverage implements SparkPlugin {
    private static final Map<Path, byte[]> TO_RESTORE = new ConcurrentHashMap<>();

    public static void main(String[] arguments) throws IOException {
        SparkConf conf = new SparkConf().set("spark.shuffle.compress", "false");
        conf.set(
                "spark.plugins",
                (conf.get("spark.plugins", "") + "," + DamagedAverage.class.getName()).replaceFirst("^,", ""));
        SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
        String values = Paths.get(arguments[0], "values").toString();
        spark.range(0, 2, 1, 2).selectExpr("1 + 9 * id AS a").write().parquet(values);
        Dataset<Row> average = spark.read().parquet(values).selectExpr("avg(a)");
        // Under adaptive execution, this runs the map stage alone.
        average.queryExecution().toRdd();
        String ten = new String(
                ByteBuffer.allocate(Double.BYTES)
                        .order(ByteOrder.nativeOrder())
                        .putDouble(10)
                        .array(),
                ISO_8859_1);
        for (Path file : ShuffleFiles.under(Paths.get(arguments[0]))) {
            byte[] intact = Files.readAllBytes(file);
            if (arguments[1].equals("passing")) {
                TO_RESTORE.put(file, intact);
            }
            Files.write(
                    file,
                    new String(intact, ISO_8859_1)
                            .replace(ten, new String(new byte[Double.BYTES], ISO_8859_1))
                            .getBytes(ISO_8859_1));
        }
        System.out.println("average: " + average.collectAsList().get(0).getDouble(0));
        System.out.println(average.queryExecution().executedPlan());
        spark.stop();
    }

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {};
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            @Override
            public void onTaskFailed(TaskFailedReason reason) {
                try {
                    for (Map.Entry<Path, byte[]> file : TO_RESTORE.entrySet()) {
                        Files.write(file.getKey(), file.getValue());
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }
}
