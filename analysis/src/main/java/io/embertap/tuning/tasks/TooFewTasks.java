package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.KIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.DURATION;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_RECORDS;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Divides a long stage that left most cores idle. */
public final class TooFewTasks implements TuningRule {
    private static final long MIN_TASK_MS = 500;
    private static final long MIN_NARROW_MS = 5000;
    private static final long MIN_TASK_MS_FOR_FINDING = 60_000;
    private static final long MIN_RECORDS_PER_TASK = 1000;
    private static final long MIN_SPLITTABLE_BYTES = 8 * MIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        List<TunedStage> narrow =
                run.stages.stream().filter(stage -> isNarrow(run, stage)).toList();
        for (TunedStage stage : narrow) {
            long taskMs = stage.median(EXECUTOR_RUN_TIME);
            String setting = stage.partitionCountSetting();
            // One setting can starve many short stages.
            List<TunedStage> alike = setting == null
                    ? List.of(stage)
                    : narrow.stream()
                            .filter(other -> setting.equals(other.partitionCountSetting()))
                            .toList();
            long narrowMs = alike.stream()
                    .mapToLong(other -> other.median(EXECUTOR_RUN_TIME))
                    .sum();
            if (narrowMs < Math.max(MIN_NARROW_MS, run.durationMs() / 10)) {
                continue;
            }
            String what = "For " + Words.duration(stage.largest(EXECUTOR_RUN_TIME)) + ", " + stage.name() + " ran "
                    + Words.count(stage.tasks, "task") + " on " + run.slots + " slots.";
            Evidence evidence = stage.evidence().with("slots", run.slots).with("medianTaskMs", taskMs);
            if (advice.propose(new Change(what + " More tasks use them all.", evidence)
                    .setAll(changesFor(run, stage, 2L * run.slots))
                    .in(stage)
                    .dividing(stage, 2L * run.slots)
                    .saving(narrowMs
                            - alike.stream()
                                            .mapToLong(other -> other.total(EXECUTOR_RUN_TIME))
                                            .sum()
                                    / run.slots))) {
                continue;
            }
            if (taskMs >= MIN_TASK_MS_FOR_FINDING) {
                advice.report(
                        FindingType.TOO_FEW_TASKS,
                        what,
                        evidence,
                        "Its code or its input fixes the number of tasks. Look for coalesce(1), a window with no partitionBy, a"
                                + " JDBC read with no partitionColumn or a gzip file, and repartition before the costly step.");
            }
        }
    }

    private static boolean isNarrow(TunedRun run, TunedStage stage) {
        long records = (stage.total(INPUT_RECORDS) + stage.total(SHUFFLE_READ_RECORDS)) / stage.tasks;
        return stage.median(EXECUTOR_RUN_TIME) >= MIN_TASK_MS
                && records >= MIN_RECORDS_PER_TASK
                && 2 * (stage.tasks + slotsUsedBeside(run, stage)) <= run.slots;
    }

    private static Map<String, String> changesFor(TunedRun run, TunedStage stage, long wanted) {
        Map<String, String> changes = new LinkedHashMap<>();
        String partitions = stage.partitionCountSetting();
        if (partitions != null) {
            changes.put(partitions, String.valueOf(wanted));
        }
        if (stage.coalesces() && run.sparkAtLeast(3, 2) && (partitions != null || stage.readsAdaptively())) {
            // Adaptive execution goes by bytes, and would merge what is small however slow it is.
            long size = Long.highestOneBit(Math.max(KIB, stage.total(SHUFFLE_READ_BYTES) / wanted));
            if (stage.settings.bytes(Keys.MIN_PARTITION_SIZE, 1, MIB) > 2 * size) {
                changes.put(Keys.MIN_PARTITION_SIZE, Sizes.format(size));
            }
            if (!stage.settings.flag(Keys.PARALLELISM_FIRST, true)) {
                changes.put(Keys.PARALLELISM_FIRST, "true");
            }
        }
        // Spark cuts files for the cores that it has when it plans. If it had them all, these files cannot be cut.
        long plannedFor = stage.settings.number(
                Keys.MIN_FILE_PARTITIONS, stage.settings.number(Keys.DEFAULT_PARALLELISM, run.slots));
        if (stage.scansFiles()
                && run.sparkAtLeast(3, 1)
                && plannedFor < run.slots
                && stage.median(INPUT_BYTES) >= MIN_SPLITTABLE_BYTES) {
            changes.put(Keys.MIN_FILE_PARTITIONS, String.valueOf(wanted));
        }
        return changes;
    }

    /** The mean number of slots that other stages used meanwhile. */
    private static double slotsUsedBeside(TunedRun run, TunedStage stage) {
        long start = requireNonNullElse(stage.stage.submissionTime, 0L);
        long end = requireNonNullElse(stage.stage.completionTime, start);
        double slots = 0;
        for (TunedStage other : run.finished) {
            long otherStart = requireNonNullElse(other.stage.submissionTime, 0L);
            long otherEnd = requireNonNullElse(other.stage.completionTime, otherStart);
            long overlap = Math.min(end, otherEnd) - Math.max(start, otherStart);
            if (!other.equals(stage) && overlap > 0) {
                slots += (double) other.total(DURATION) / (otherEnd - otherStart) * overlap / (end - start);
            }
        }
        return Math.floor(slots);
    }
}
