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
        String choices = IntStream.range(0, 100)
                .mapToObj(i -> "WHEN " + i + " THEN 'choice " + i + "'")
                .collect(Collectors.joining(" "));
        String union = IntStream.range(0, 600)
                .mapToObj(i -> "SELECT CASE id " + choices + " END FROM range(" + i + ", " + (i + 1) + ", 1, 1)")
                .collect(Collectors.joining(" UNION ALL "));
        spark.sparkContext().setJobDescription(union);
        System.out.println(spark.sql(union).collectAsList().size() + " rows");
        spark.stop();
    }
}
