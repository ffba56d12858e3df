package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static java.util.Objects.requireNonNullElse;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.QueryFacts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.HashSet;
import java.util.Set;

/** Keeps a GPU fed from files. */
public final class GpuReaders implements TuningRule {
    private static final String THREADS = "spark.rapids.sql.multiThreadedRead.numThreads";
    private static final String FILE_CACHE = "spark.rapids.filecache.enabled";
    private static final int DEFAULT_THREADS = 20;
    private static final long MIN_REREAD_BYTES = 100 * GIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        long read = run.total(INPUT_BYTES);
        if (!run.rapids() || read == 0 || !Rapids.atLeast(run, 22, 8)) {
            return;
        }
        int cores = Footprint.ofExecutor(run, advice).cores;
        boolean cloud = run.shape.inCloud();
        int threads = cloud && cores >= 16 ? Math.max(80, 2 * cores) : cloud && cores >= 8 ? 40 : 2 * cores;
        Change change = new Change(
                "The app read " + Words.bytes(read) + " on executors of " + cores
                        + " cores, which can keep more reads under way.",
                Rapids.evidence(run, advice).with("inputBytes", read));
        if (run.settings.number(THREADS, Math.max(cores, DEFAULT_THREADS)) < threads) {
            change.set(THREADS, threads);
        }
        advice.propose(change);

        // Locations may be masked, so scans of the same number of files and bytes count as the same.
        Set<String> seen = new HashSet<>();
        long reread = run.queries.largestScans.stream()
                .map(QueryFacts.In::fact)
                .filter(scan -> !seen.add(scan.format + " " + scan.files + " " + scan.bytes))
                .mapToLong(scan -> requireNonNullElse(scan.bytes, 0L))
                .sum();
        if (cloud && Math.min(reread, read) >= MIN_REREAD_BYTES && run.settings.text(FILE_CACHE) == null) {
            advice.propose(new Change(
                            "The same files were scanned again for " + Words.bytes(reread)
                                    + ". A cache pays if the nodes have fast local disks.",
                            new Evidence().with("rescannedBytes", reread))
                    .set(FILE_CACHE, true));
        }
    }
}
