package io.embertap.examples;

import java.io.IOException;
import java.nio.file.Paths;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/**
 * Sums the same shuffle twice, and zeroes one value in its file in between. The argument is a directory that holds
 * Spark's local directories.
 */
public final class DamagedShuffle {

    private DamagedShuffle() {}

    public static void main(String[] arguments) throws IOException {
        // Unlike lz4, zstd as Spark uses it has no checksum that would turn the damage into a retry.
        SparkSession spark = SparkSession.builder()
                .config("spark.io.compression.codec", "zstd")
                .getOrCreate();
        JavaRDD<Long> payments = spark.range(0, 3, 1, 3)
                .selectExpr(ShuffleFiles.PAYMENT)
                .repartition(2)
                .javaRDD()
                .map(row -> row.getLong(0));
        System.out.println("total before the damage: " + payments.reduce(Long::sum));
        ShuffleFiles.zeroLargePayment(Paths.get(arguments[0]));
        System.out.println("total after the damage: " + payments.reduce(Long::sum));
        spark.stop();
    }
}
