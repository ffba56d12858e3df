package io.embertap.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs files of SQL statements, each of which ends its line with a semicolon. */
final class Scripts {
    /** Marks a query whose rows are written, to nowhere, rather than collected. */
    private static final String WRITE = "/* write */";

    private Scripts() {}

    static List<String> statements(String file) throws IOException {
        return Pattern.compile(";\\R")
                .splitAsStream(new String(Files.readAllBytes(Paths.get(file)), UTF_8))
                .filter(statement -> !statement.trim().isEmpty())
                .collect(Collectors.toList());
    }

    static List<Row> run(SparkSession spark, String statement) {
        if (statement.contains(WRITE)) {
            spark.sql(statement).write().format("noop").mode("append").save();
            return Collections.emptyList();
        }
        return spark.sql(statement).collectAsList();
    }
}
