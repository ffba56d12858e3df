package io.embertap.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/**
 * Changes one value of a file behind Spark's back, between two runs of a query, as damage would. The arguments are a
 * directory, the number of rows, and the value before and after, of the same length.
 */
public final class ChangedValue {
    private ChangedValue() {}

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        Path file = Paths.get(arguments[0], UUID.randomUUID() + ".csv");
        for (String value : Arrays.asList(arguments[2], arguments[3])) {
            Files.write(
                    file,
                    IntStream.range(0, Integer.parseInt(arguments[1]))
                            .mapToObj(id -> id + "," + (id == 0 ? value : id % 1000 + ".25"))
                            .collect(Collectors.toList()));
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            spark.read()
                    .schema("id long, amount double")
                    .csv(file.toString())
                    // The sum beside it may drift, and the amount may not.
                    .selectExpr("id", "amount", "(SELECT sum(id / 3) FROM range(100)) AS total")
                    .write()
                    .format("noop")
                    .mode("overwrite")
                    .save();
        }
        spark.stop();
    }
}
