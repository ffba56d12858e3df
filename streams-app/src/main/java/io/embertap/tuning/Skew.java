package io.embertap.tuning;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.Sizes;
import io.embertap.protocol.TaskColumn;
import org.jspecify.annotations.Nullable;

/** A stage whose slowest task is slow because it read far more than the others. A slow host is not skew. */
record Skew(long slowestMs, long medianMs, long slowestBytes, long medianBytes) {
    private static final int FACTOR = 5;
    private static final long MIN_SLOWEST_MS = 5000;
    private static final long MIN_SLOWEST_BYTES = 8 * Sizes.MIB;
    private static final int MIN_TASKS = 3;

    static @Nullable Skew of(TunedStage tuned) {
        StageProfile.SlowestTask slowest = tuned.stage.slowest;
        if (slowest == null || tuned.tasks < MIN_TASKS) {
            return null;
        }
        Skew skew = new Skew(
                slowest.executorRunTime(),
                        tuned.stage.quantiles(TaskColumn.EXECUTOR_RUN_TIME).p50(),
                slowest.shuffleReadBytes(),
                        tuned.stage.quantiles(TaskColumn.SHUFFLE_READ_BYTES).p50());
        boolean slow = skew.slowestMs >= Math.max(MIN_SLOWEST_MS, FACTOR * skew.medianMs);
        boolean large = skew.slowestBytes >= Math.max(MIN_SLOWEST_BYTES, FACTOR * skew.medianBytes);
        return slow && large ? skew : null;
    }

    String describe(TunedStage tuned) {
        return "One task of stage " + tuned.stage.stageId + " read " + Words.bytes(slowestBytes) + " and ran "
                + Words.duration(slowestMs) + "; the median task read " + Words.bytes(medianBytes) + " and ran "
                + Words.duration(medianMs) + ".";
    }

    Evidence evidence(TunedStage tuned) {
        return tuned.evidence()
                .with("slowestTaskMs", slowestMs)
                .with("medianTaskMs", medianMs)
                .with("slowestTaskShuffleReadBytes", slowestBytes)
                .with("medianShuffleReadBytes", medianBytes);
    }
}
