package io.embertap.failure;

import static java.util.Objects.requireNonNull;

import io.embertap.driver.cause.FailureCause;
import io.embertap.finding.AffectedApp;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A workload's failed runs since its last success, the latest first. It is stored. */
public final class FailureStreak {
    private static final int KEPT = 10;

    RunReport latest;
    List<AffectedApp> runs = new ArrayList<>();
    long count;

    /** Whether it is told as one of many that failed together. */
    boolean together;

    @SuppressWarnings("NullAway.Init") // A streak is stored only once it has a run.
    public FailureStreak() {}

    public void add(RunReport run) {
        boolean known = runIds().contains(run.member().runId());
        boolean newest = runs.isEmpty()
                || run.at() >= latest.at()
                || run.member().runId().equals(latest.member().runId());
        if (newest) {
            together = together
                    && failure().cause().equals(requireNonNull(run.failure()).cause());
            latest = run;
        }
        if (!known) {
            count++;
            runs.add(newest ? 0 : runs.size(), run.member());
            runs.subList(Math.min(KEPT, runs.size()), runs.size()).clear();
        }
    }

    /** A run that began before the failed one may be for other input, and so cures nothing. */
    public boolean isCuredBy(RunReport success) {
        return success.startedAt() > latest.startedAt();
    }

    public long failedAt() {
        return latest.at();
    }

    public Set<String> runIds() {
        return runs.stream().map(AffectedApp::runId).collect(Collectors.toSet());
    }

    boolean hasOutsideCause() {
        return FailureCause.named(failure().cause()).isOutside();
    }

    Failure failure() {
        return requireNonNull(latest.failure());
    }
}
