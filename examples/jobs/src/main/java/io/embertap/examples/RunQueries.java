package io.embertap.examples;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a file of SQL statements. For each that gives rows, it prints their number and a hash of their text. */
public final class RunQueries {
    private RunQueries() {}

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        for (String statement : Scripts.statements(arguments[0])) {
            List<Row> rows = Scripts.run(spark, statement);
            if (!rows.isEmpty()) {
                System.out.println(rows.size() + " "
                        + rows.stream()
                                .map(Row::json)
                                .sorted()
                                .collect(Collectors.toList())
                                .hashCode());
            }
        }
        spark.stop();
    }
}
