package io.embertap.tuning.query;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.profile.QueryFacts;
import io.embertap.protocol.SqlCosts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Finds a join that gives, or tries, far more rows than it takes. */
public final class ExplodingJoin implements TuningRule {
    private static final long MIN_ROWS = 10_000_000;
    private static final int FACTOR = 100;
    private static final double MIN_PAIRS = 1e10;

    @Override
    public void judge(TunedRun run, Advice advice) {
        for (QueryFacts.In<SqlCosts.Join> each : run.queries.largestJoins) {
            SqlCosts.Join join = each.fact();
            if (join.rows == null || join.left.rows == null || join.right.rows == null) {
                continue;
            }
            boolean explodes = join.rows >= MIN_ROWS && join.rows / FACTOR >= Math.max(join.left.rows, join.right.rows);
            boolean triesEveryPair = join.name.matches(".*(NestedLoop|Cartesian).*")
                    && Math.min(join.left.rows, join.right.rows) >= FACTOR
                    && (double) join.left.rows * join.right.rows >= MIN_PAIRS;
            if (explodes || triesEveryPair) {
                advice.report(
                        FindingType.EXPLODING_JOIN,
                        "In query " + each.sqlId() + ", a " + join.name + " of " + join.left.rows + " and "
                                + join.right.rows + " rows " + (triesEveryPair ? "tried every pair, and " : "")
                                + "gave " + join.rows + ".",
                        new Evidence()
                                .with("sqlId", each.sqlId())
                                .with("operator", join.name)
                                .with("leftRows", join.left.rows)
                                .with("rightRows", join.right.rows)
                                .with("outputRows", join.rows),
                        triesEveryPair
                                ? "Give the join an equality between its sides. For a range, join on a bucket of it first."
                                : "Keys repeat on both sides. Add the missing column to the condition, or deduplicate one side first.");
            }
        }
    }
}
