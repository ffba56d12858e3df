package io.embertap.tuning.history;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Flags a run that succeeded, and wrote next to nothing where its workload always writes something. */
public final class OutputCollapse {
    private static final int FACTOR = 10;

    private OutputCollapse() {}

    /** It goes by the least of the earlier runs, so that a workload with quiet days is left alone. */
    public static Optional<Verdict> judge(RunCosts run, List<RunCosts> earlier, List<AffectedApp> collapsedBefore) {
        long[] written = earlier.stream()
                .map(RunCosts::outputRecords)
                .filter(Objects::nonNull)
                .mapToLong(rows -> rows)
                .sorted()
                .toArray();
        Long rows = run.outputRecords();
        if (rows == null || written.length < Regression.MIN_RUNS || (double) FACTOR * rows >= written[0]) {
            return Optional.empty();
        }
        long usualRows = written[(written.length - 1) / 2];
        long usualBytes =
                earlier.stream().mapToLong(RunCosts::inputBytes).sorted().toArray()[(earlier.size() - 1) / 2];
        boolean readLess = 2.0 * run.inputBytes() < usualBytes;
        return Optional.of(new Verdict(
                FindingType.OUTPUT_COLLAPSED,
                Severity.WARNING,
                Confidence.CONFIRMED,
                Stream.concat(Stream.of(run.member()), collapsedBefore.stream()).toList(),
                "This run of " + run.workload() + " wrote " + Words.count(rows, "row") + ", where it usually writes "
                        + usualRows
                        + ". It read " + Words.bytes(run.inputBytes()) + ", where " + Words.bytes(usualBytes)
                        + " is usual."
                        + (collapsedBefore.isEmpty()
                                ? ""
                                : " That makes " + (collapsedBefore.size() + 1) + " such runs in a row."),
                new Evidence()
                        .with("earlierRuns", written.length)
                        .with("outputRows", rows)
                        .with("usualOutputRows", usualRows)
                        .with("leastOutputRows", written[0])
                        .with("inputBytes", run.inputBytes())
                        .with("usualInputBytes", usualBytes)
                        .build(),
                (readLess
                                ? "Check that its input had arrived, and that it read the right partition."
                                : "Look for a filter or a join that lost the rows, in the plan of the query that writes.")
                        + " If it overwrote its output, hold back what reads that."));
    }
}
