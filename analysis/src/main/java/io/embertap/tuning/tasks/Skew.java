package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.StageProfile;
import io.embertap.tuning.rule.TunedStage;
import org.jspecify.annotations.Nullable;

/** A stage whose slowest task is slow because it read far more than the others. A slow host is not skew. */
public record Skew(long slowestMs, long medianMs, long slowestBytes, long medianBytes, boolean inShuffle) {
    private static final int FACTOR = 5;
    private static final long MIN_SLOWEST_MS = 5000;
    private static final long MIN_SLOWEST_BYTES = 8 * MIB;
    private static final int MIN_TASKS = 3;

    static @Nullable Skew of(TunedStage stage, int slots) {
        if (stage.stage.slowTasks.isEmpty() || stage.tasks < MIN_TASKS) {
            return null;
        }
        StageProfile.SlowTask slowest = stage.stage.slowTasks.get(0);
        boolean inShuffle = slowest.shuffleReadBytes() >= slowest.inputBytes();
        Skew skew = new Skew(
                slowest.executorRunTime(),
                stage.median(EXECUTOR_RUN_TIME),
                Math.max(slowest.shuffleReadBytes(), slowest.inputBytes()),
                stage.median(inShuffle ? SHUFFLE_READ_BYTES : INPUT_BYTES),
                inShuffle);
        boolean slow = isFarSlower(skew.slowestMs, skew.medianMs);
        boolean large = skew.slowestBytes >= Math.max(MIN_SLOWEST_BYTES, FACTOR * skew.medianBytes);
        // Among enough other work, a long task delays nothing.
        return slow && large && 3 * skew.delayMs(stage, slots) >= skew.slowestMs / 2 ? skew : null;
    }

    public static boolean isFarSlower(long slowestMs, long medianMs) {
        return slowestMs >= Math.max(MIN_SLOWEST_MS, FACTOR * medianMs);
    }

    /** By how much the task outlasts the stage's work, evenly shared. */
    long delayMs(TunedStage stage, int slots) {
        return slowestMs - stage.total(EXECUTOR_RUN_TIME) / slots;
    }

    String describe(TunedStage stage) {
        return "One task of " + stage.name() + " read " + Words.bytes(slowestBytes) + " and ran "
                + Words.duration(slowestMs) + "; the median task read " + Words.bytes(medianBytes) + " and ran "
                + Words.duration(medianMs) + ".";
    }

    Evidence evidence(TunedStage stage) {
        return stage.evidence()
                .with("slowestTaskMs", slowestMs)
                .with("medianTaskMs", medianMs)
                .with(inShuffle ? "slowestTaskShuffleReadBytes" : "slowestTaskInputBytes", slowestBytes)
                .with(inShuffle ? "medianShuffleReadBytes" : "medianInputBytes", medianBytes);
    }
}
