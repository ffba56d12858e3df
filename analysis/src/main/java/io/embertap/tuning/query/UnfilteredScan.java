package io.embertap.tuning.query;

import static io.embertap.driver.config.Sizes.GIB;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Words;
import io.embertap.profile.QueryFacts;
import io.embertap.protocol.SqlCosts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Finds a large partitioned table that is read whole. */
public final class UnfilteredScan implements TuningRule {
    private static final long MIN_PARTITIONS = 10;
    private static final long MIN_BYTES = GIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        for (QueryFacts.In<SqlCosts.DataSource> each : run.queries.largestScans) {
            SqlCosts.DataSource scan = each.fact();
            long bytes = requireNonNullElse(scan.bytes, 0L);
            if (Boolean.FALSE.equals(scan.pruned)
                    && requireNonNullElse(scan.partitions, 0L) >= MIN_PARTITIONS
                    && bytes >= MIN_BYTES) {
                advice.report(
                        FindingType.UNFILTERED_SCAN,
                        "Query " + each.sqlId() + " scanned all " + scan.partitions + " partitions, "
                                + Words.bytes(bytes) + ", of " + requireNonNullElse(scan.location, "a table") + ".",
                        SmallFiles.evidence(each),
                        "Unless it needs them all, filter on the partition column itself, not on a column derived from it.");
            }
        }
    }
}
