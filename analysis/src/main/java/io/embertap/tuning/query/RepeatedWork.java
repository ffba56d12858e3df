package io.embertap.tuning.query;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.OperatorTimes;
import io.embertap.profile.PlanTree;
import io.embertap.profile.Profile;
import io.embertap.profile.Repeats;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.SqlCosts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds an input or a Python function that several queries computed, where one could have kept it. */
public final class RepeatedWork implements TuningRule {
    private static final long MIN_PYTHON_MS = 2000;
    /** A scan is cheap beside filling a cache, so it must have cost more. */
    private static final long MIN_SCAN_MS = 60_000;

    private record Repeat(SqlCosts.Node operator, List<Long> sqlIds, long timeMs) {
        long repeatedMs() {
            return timeMs - timeMs / sqlIds.size();
        }
    }

    @Override
    public void judge(TunedRun run, Advice advice) {
        // Each batch of a stream runs the same plan by design.
        if (run.profile.run().streamEvents > 0) {
            return;
        }
        run.queries.repeats.queries.entrySet().stream()
                .filter(work -> work.getValue().size() > 1)
                .flatMap(work -> measure(run.profile, work.getKey(), work.getValue()).stream())
                .filter(repeat ->
                        repeat.repeatedMs() >= (repeat.operator.functions == null ? MIN_SCAN_MS : MIN_PYTHON_MS)
                                && 10 * repeat.repeatedMs() >= run.total(EXECUTOR_RUN_TIME))
                .max(Comparator.comparingLong(Repeat::repeatedMs))
                .ifPresent(repeat -> report(repeat, advice));
    }

    private static Optional<Repeat> measure(Profile profile, String work, List<Long> sqlIds) {
        SqlCosts.Node operator = null;
        long timeMs = 0;
        for (long sqlId : sqlIds) {
            SqlProfile query = profile.sqlExecution(sqlId);
            PlanTree plan = new PlanTree(query == null ? List.of() : query.finalPlan);
            OperatorTimes times = new OperatorTimes(plan, stageId -> {
                StageProfile stage = profile.stage(stageId);
                return stage == null ? null : stage.totals;
            });
            for (int index = 0; index < plan.nodes.size(); index++) {
                if (work.equals(Repeats.workOf(plan, index))) {
                    operator = plan.nodes.get(index);
                    timeMs += requireNonNullElse(times.timeMs(index), 0L);
                }
            }
        }
        return operator == null ? Optional.empty() : Optional.of(new Repeat(operator, sqlIds, timeMs));
    }

    private static void report(Repeat repeat, Advice advice) {
        SqlCosts.Node operator = repeat.operator;
        advice.report(
                FindingType.REPEATED_WORK,
                repeat.sqlIds.size() + " queries "
                        + (operator.functions == null
                                ? "scanned the same files of " + operator.location
                                : "ran the Python function " + String.join(", ", operator.functions)
                                        + " over the same rows")
                        + ". That took about " + Words.duration(repeat.timeMs) + " of task time, of which "
                        + Words.duration(repeat.repeatedMs()) + " was repeated.",
                new Evidence()
                        .with("functions", operator.functions)
                        .with("location", operator.location)
                        .with("sqlIds", repeat.sqlIds)
                        .with("rows", operator.rows)
                        .with("taskTimeMs", repeat.timeMs)
                        .with("repeatedMs", repeat.repeatedMs()),
                "Spark computes a DataFrame anew for each action. Call persist() on it before the first, or write it once and read that back.");
    }
}
