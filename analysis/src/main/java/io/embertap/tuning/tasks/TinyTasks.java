package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.DURATION;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.MEMORY_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;

import io.embertap.finding.Words;
import io.embertap.profile.Sketch;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TaskSizes;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.List;
import java.util.Objects;

/** Advises fewer tasks where scheduling them costs about as much as running them. */
public final class TinyTasks implements TuningRule {
    private static final int MIN_TASKS = 100;
    private static final int MIN_WAVES = 10;
    private static final long MAX_MEDIAN_MS = 100;
    private static final long MAX_P95_MS = 250;

    /** With this many tasks the driver is the bottleneck, and longer ones count as tiny too. */
    private static final int MANY_TASKS = 5000;

    private static final int SLACK_FOR_MANY = 5;
    private static final long MAX_OVERHEAD_MS = 30;
    private static final long TARGET_TASK_MS = 1000;
    private static final long TARGET_TASK_BYTES = 64 * MIB;
    private static final long DEFAULT_SPLIT_BYTES = 128 * MIB;
    private static final long DEFAULT_OPEN_COST = 4 * MIB;
    private static final int GROWTH = 10;

    @Override
    public void judge(TunedRun run, Advice advice) {
        List<TunedStage> tiny =
                run.stages.stream().filter(stage -> isTiny(run, stage)).toList();
        for (TunedStage stage : tiny) {
            long savedMs = tiny.stream()
                    .filter(other -> other.scansFiles() == stage.scansFiles()
                            && Objects.equals(other.partitionCountSetting(), stage.partitionCountSetting()))
                    .mapToLong(other -> overheadMs(run, other))
                    .sum();
            if (!run.isWorthSaving(savedMs)) {
                continue;
            }
            Sketch.Quantiles runTime = stage.stage.quantiles(EXECUTOR_RUN_TIME);
            long needed = tasksNeeded(run, stage);
            Change change = new Change(
                            "In " + stage.name() + ", " + stage.tasks + " tasks ran on "
                                    + Words.count(run.slots, "core")
                                    + ", with a median of " + Words.duration(runTime.p50())
                                    + " each. Fewer, larger tasks spend less on scheduling.",
                            stage.evidence()
                                    .with("cores", run.slots)
                                    .with("medianTaskMs", runTime.p50())
                                    .with("p95TaskMs", runTime.p95()))
                    .in(stage)
                    .saving(savedMs);
            String partitions = stage.partitionCountSetting();
            if (partitions != null) {
                // The setting governs other stages too, and must still suit the largest.
                long most = run.stages.stream()
                        .filter(other -> other.readsSqlShuffle() || partitions.equals(other.partitionCountSetting()))
                        .mapToLong(other -> tasksNeeded(run, other))
                        .reduce(needed, Math::max);
                if (most <= stage.tasks / 2 && everyShuffleIsKnown(run)) {
                    change.set(partitions, most);
                }
            } else if (stage.scansFiles() && noScanIsSlow(run)) {
                if (stage.maxPartitionBytes() <= DEFAULT_SPLIT_BYTES / 2) {
                    // Spark still cuts a small input for all cores, so the size can suit a larger one.
                    long size = GROWTH * stage.maxPartitionBytes() * Math.max(2, stage.tasks / needed);
                    change.setSize(
                            Keys.MAX_PARTITION_BYTES, Math.min(DEFAULT_SPLIT_BYTES, TaskSizes.wholeMebibytes(size)));
                }
                if (stage.settings.bytes(Keys.OPEN_COST, 1, DEFAULT_OPEN_COST) >= 4 * DEFAULT_OPEN_COST) {
                    change.setSize(Keys.OPEN_COST, DEFAULT_OPEN_COST);
                }
            }
            advice.propose(change);
        }
    }

    private static boolean isTiny(TunedRun run, TunedStage stage) {
        Sketch.Quantiles runTime = stage.stage.quantiles(EXECUTOR_RUN_TIME);
        int slack = stage.tasks > MANY_TASKS ? SLACK_FOR_MANY : 1;
        return stage.tasks >= Math.max(MIN_TASKS, (long) MIN_WAVES * run.slots)
                && runTime.p50() < slack * MAX_MEDIAN_MS
                && runTime.p95() < slack * MAX_P95_MS;
    }

    /** What merging would save. Much of it lies between tasks, where the driver launches them and no task's time shows it. */
    private static long overheadMs(TunedRun run, TunedStage stage) {
        long busyMs = stage.total(DURATION) / run.slots;
        // A longer stage was waiting for others.
        long stageMs = Math.min(stage.elapsedMs(), 2 * busyMs);
        long restMs = Math.max(0, stageMs - workMs(stage) / run.slots);
        return restMs * Math.max(0, stage.tasks - tasksNeeded(run, stage)) / stage.tasks;
    }

    /** Of a tiny task's time, what the quicker ones took is overhead, and does not add up when tasks merge. */
    private static long workMs(TunedStage stage) {
        Sketch.Quantiles runTime = stage.stage.quantiles(EXECUTOR_RUN_TIME);
        return Math.max(0, stage.total(EXECUTOR_RUN_TIME) - stage.tasks * Math.min(runTime.p25(), MAX_OVERHEAD_MS));
    }

    private static long tasksNeeded(TunedRun run, TunedStage stage) {
        if (stage.total(MEMORY_BYTES_SPILLED) > 0) {
            return stage.tasks;
        }
        long bytes = stage.total(SHUFFLE_READ_BYTES) + stage.total(INPUT_BYTES);
        long byWork = Math.max(workMs(stage) / TARGET_TASK_MS, bytes / TARGET_TASK_BYTES) + 1;
        return Math.max(2L * run.slots, byWork);
    }

    /** A stage that failed or ran again may be the one that needs all those partitions. */
    private static boolean everyShuffleIsKnown(TunedRun run) {
        return run.finished.stream()
                .filter(stage -> stage.readsSqlShuffle() || stage.readsRddShuffle())
                .allMatch(run.stages::contains);
    }

    private static boolean noScanIsSlow(TunedRun run) {
        return run.stages.stream()
                .filter(TunedStage::scansFiles)
                .allMatch(scan -> scan.median(EXECUTOR_RUN_TIME) < TARGET_TASK_MS);
    }
}
