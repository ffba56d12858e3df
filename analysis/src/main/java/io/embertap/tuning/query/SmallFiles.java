package io.embertap.tuning.query;

import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.QueryFacts;
import io.embertap.protocol.SqlCosts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import org.jspecify.annotations.Nullable;

/** Finds tables that are read or written as many small files. */
public final class SmallFiles implements TuningRule {
    private static final long MIN_FILES = 100;
    private static final long MAX_MEAN_BYTES = 3 * MIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        for (QueryFacts.In<SqlCosts.DataSource> each : run.queries.mostFiles) {
            SqlCosts.DataSource source = each.fact();
            if (source.files == null
                    || source.bytes == null
                    || source.files <= MIN_FILES
                    || source.bytes / source.files >= MAX_MEAN_BYTES) {
                continue;
            }
            advice.report(
                    source.written ? FindingType.SMALL_FILES_WRITTEN : FindingType.SMALL_FILES_READ,
                    "Query " + each.sqlId() + (source.written ? " wrote " : " read ") + source.files + " files of "
                            + Words.bytes(source.bytes / source.files) + " on average"
                            + (source.location == null ? "." : ", in " + source.location + "."),
                    evidence(each),
                    remedy(source.written, source.files, source.partitions));
        }
    }

    static Evidence evidence(QueryFacts.In<SqlCosts.DataSource> use) {
        return new Evidence()
                .with("sqlId", use.sqlId())
                .with("location", use.fact().location)
                .with("files", use.fact().files)
                .with("bytes", use.fact().bytes)
                .with("partitions", use.fact().partitions);
    }

    private static String remedy(boolean written, long files, @Nullable Long partitions) {
        if (partitions != null && files < 2 * partitions) {
            return "There is about one file to a partition, so partition the table by a coarser column.";
        } else if (!written) {
            return "Compact the table into files of about 128 MiB, or mend the job that writes it.";
        }
        return partitions == null
                ? "Add a REBALANCE hint or a coalesce before the write, for files of about 128 MiB."
                : "Each task writes to many partitions. Add a REBALANCE hint on the partition columns before the write.";
    }
}
