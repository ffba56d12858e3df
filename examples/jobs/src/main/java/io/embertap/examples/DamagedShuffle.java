package io.embertap.examples;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/**
 * Sums the same shuffle twice, and zeroes one value in its file in between. The argument is a directory that holds
 * Spark's local directories.
 */
public final class DamagedShuffle {
    private static final int LARGE_PAYMENT = 1_234_567_891;

    private DamagedShuffle() {}

    public static void main(String[] arguments) throws IOException {
        // Unlike lz4, zstd as Spark uses it has no checksum that would turn the damage into a retry.
        SparkSession spark = SparkSession.builder()
                .config("spark.io.compression.codec", "zstd")
                .getOrCreate();
        JavaRDD<Long> payments = spark.range(0, 3, 1, 3)
                .selectExpr("CAST(IF(id = 0, " + LARGE_PAYMENT + ", id * 100) AS BIGINT) AS amount")
                .repartition(2)
                .javaRDD()
                .map(row -> row.getLong(0));
        System.out.println("total before the damage: " + payments.reduce(Long::sum));
        zeroLargePayment(Paths.get(arguments[0]));
        System.out.println("total after the damage: " + payments.reduce(Long::sum));
        spark.stop();
    }

    private static void zeroLargePayment(Path directory) throws IOException {
        byte[] value = ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(LARGE_PAYMENT)
                .array();
        for (Path file : ShuffleFiles.under(directory)) {
            byte[] bytes = Files.readAllBytes(file);
            int at = new String(bytes, StandardCharsets.ISO_8859_1)
                    .indexOf(new String(value, StandardCharsets.ISO_8859_1));
            if (at >= 0) {
                Arrays.fill(bytes, at, at + value.length, (byte) 0);
                Files.write(file, bytes);
                return;
            }
        }
        throw new IOException("no shuffle file under " + directory + " holds the payment");
    }
}
