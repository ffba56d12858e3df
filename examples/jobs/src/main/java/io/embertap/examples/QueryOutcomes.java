package io.embertap.examples;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Runs a file of SQL statements, for comparison with another run of it. For each query it prints a line of three parts:
 * its rows or its error, the kinds of operator that ran in the JVM, and what adaptive execution did.
 */
public final class QueryOutcomes {
    private static final Pattern OPERATOR = Pattern.compile("(?m)^[ :+-]*(?:\\*\\(\\d+\\) )?!?([A-Z][A-Za-z]+)");
    private static final Pattern NOT_IN_THE_JVM =
            Pattern.compile("Comet.*|.*(Stage|Subquery|Exchange|Adaptive|Embertap|AQE|ColumnarToRow).*");

    /** Those of a double depend on the order of rows. */
    private static final Pattern LAST_DIGITS = Pattern.compile("(\\.\\d{7})\\d{3,}");

    private QueryOutcomes() {}

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        for (String statement : Scripts.statements(arguments[0])) {
            if (statement.trim().matches("(?is)(SET|CREATE|INSERT|CACHE|DROP) .*")) {
                spark.sql(statement);
            } else {
                System.out.println(outcome(spark, statement));
            }
        }
        spark.stop();
    }

    private static String outcome(SparkSession spark, String statement) {
        try {
            Dataset<Row> query = spark.sql(statement);
            List<String> rows = query.collectAsList().stream()
                    .map(row -> LAST_DIGITS.matcher(row.json()).replaceAll("$1"))
                    .sorted()
                    .collect(Collectors.toList());
            String plan = finalPlan(query.queryExecution().executedPlan());
            Set<String> inJvm = new TreeSet<>();
            for (Matcher operator = OPERATOR.matcher(plan); operator.find(); ) {
                inJvm.add(operator.group(1));
            }
            inJvm.removeIf(kind -> NOT_IN_THE_JVM.matcher(kind).matches());
            return rows.size() + " rows " + rows.hashCode() + " | " + inJvm + " | "
                    + Stream.of("skewed", "local", "coalesced")
                            .filter(read -> plan.matches("(?s).*AQEShuffleRead [a-z ]*" + read + ".*"))
                            .collect(Collectors.toList());
        } catch (Exception error) {
            error.printStackTrace();
            return "failed " + error.getClass().getName() + " | [] | []";
        }
    }

    private static String finalPlan(SparkPlan plan) {
        return plan.toString().split("== Initial Plan ==", 2)[0];
    }
}
