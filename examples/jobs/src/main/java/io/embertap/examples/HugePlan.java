package io.embertap.examples;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** One query with thousands of operators and very long expressions. */
public final class HugePlan {
    private HugePlan() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.codegen.wholeStage", "false")
                .getOrCreate();
        String query = union(0, 600);
        spark.sparkContext().setJobDescription(query);
        System.out.println(spark.sql(query).collectAsList().size() + " rows");
        spark.stop();
    }

    /** Nested by halves, since a plain chain overflows the stack of Spark's own analyser. */
    private static String union(int from, int to) {
        if (to - from > 1) {
            int middle = (from + to) / 2;
            return "(" + union(from, middle) + ") UNION ALL (" + union(middle, to) + ")";
        }
        String choices = IntStream.range(0, 100)
                .mapToObj(i -> "WHEN " + i + " THEN 'choice " + i + "'")
                .collect(Collectors.joining(" "));
        return "SELECT CASE id " + choices + " END FROM range(" + from + ", " + to + ", 1, 1)";
    }
}
