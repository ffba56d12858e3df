package io.embertap.listener.canary;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.listener.canary.Outcome.Kind;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultGap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Repeats one query, as the service would see it over several runs, and the last time zeroes a value on its way. */
final class ResultTrial implements Trial {
    private static final String PLANT = "embertap.canary.zero";
    private static final Probe QUERY = new Probe(
            Probe.AVERAGE.name + ", through a function",
            "SELECT avg(canary_value(1 + 9 * id)) FROM range(0, 2, 1, 2)",
            Probe.AVERAGE.expected);

    /** The default of the service's {@code result.tolerance}. */
    private static final double TOLERANCE = 1e-9;

    private final Runner runner;

    ResultTrial(Runner runner) {
        this.runner = runner;
    }

    @Override
    public void switchOn(SparkSession session) {
        session.conf().set(ListenerKeys.RESULTS_ENABLED.key, "true");
    }

    @Override
    public Outcome judge(SparkSession session, Observed healthy) throws TimeoutException {
        if (healthy.all(QueryResult.class).stream().noneMatch(result -> result.digest != null)) {
            return Kind.NOT_WORKING.because("It digested no result (" + last(healthy).unchecked + ").");
        }
        session.conf().set(ListenerKeys.CODE_VERSION.key, "canary");
        session.udf().register("canary_value", new Value(), DataTypes.LongType);
        QueryResult first = collect(session);
        QueryResult second = collect(session);
        // Executors digest what is written, and the driver what is collected.
        session.sql(QUERY.sql).write().format("noop").mode("append").save();
        QueryResult written = last(runner.observed());
        if (!comparable(first, second)) {
            return Kind.NOT_WORKING.because("It could not compare two runs of one query"
                    + (first.unchecked == null ? "." : " (" + first.unchecked + ")."));
        } else if (!first.matches(second, TOLERANCE)
                || (comparable(first, written) && !first.matches(written, TOLERANCE))) {
            return Kind.UNSAFE.because("It took equal results for different ones, so it would page falsely.");
        }

        SparkContext context = session.sparkContext();
        context.setLocalProperty(PLANT, "true");
        try {
            runner.answer(session, QUERY);
        } finally {
            context.setLocalProperty(PLANT, null);
        }
        QueryResult damaged = last(runner.observed());
        if (!comparable(first, damaged) || first.matches(damaged, TOLERANCE)) {
            return Kind.NOT_WORKING.because("It missed a zeroed value.");
        }
        return Kind.PASSED.because("It caught a zeroed value."
                + (written.digest == null ? " A write went unchecked (" + written.unchecked + ")." : ""));
    }

    private QueryResult collect(SparkSession session) throws TimeoutException {
        runner.ask(session, QUERY, "");
        return last(runner.observed());
    }

    private static QueryResult last(Observed observed) {
        List<QueryResult> results = observed.all(QueryResult.class);
        if (!results.isEmpty()) {
            return results.get(results.size() - 1);
        }
        QueryResult none = new QueryResult();
        none.unchecked = ResultGap.NOT_TAPPED;
        return none;
    }

    private static boolean comparable(QueryResult one, QueryResult other) {
        return one.digest != null
                && other.digest != null
                && Objects.equals(one.queryKey, other.queryKey)
                && Objects.equals(one.inputKey, other.inputKey);
    }

    /** Gives its argument, but zero for 10 in a job that asks for the fault. The query's plan is the same either way. */
    private static final class Value implements UDF1<Long, Long> {
        private static final long serialVersionUID = 1;

        @Override
        public Long call(Long value) {
            return value == 10 && TaskContext.get().getLocalProperty(PLANT) != null ? 0 : value;
        }
    }
}
