package io.embertap.tuning;

import io.embertap.finding.Evidence;
import io.embertap.finding.Recommendation;
import io.embertap.finding.Words;
import io.embertap.profile.Sketch;
import io.embertap.protocol.Sizes;
import io.embertap.protocol.TaskColumn;
import java.util.ArrayList;
import java.util.List;

/** Advises fewer tasks where scheduling them costs about as much as running them. */
final class TinyTasks implements TuningRule {
    private static final int MIN_TASKS = 500;
    private static final int MIN_WAVES = 10;
    private static final long MAX_MEDIAN_MS = 100;
    private static final long MAX_P95_MS = 250;
    private static final long TARGET_TASK_MS = 1000;
    private static final long TARGET_TASK_BYTES = 64 * Sizes.MIB;
    private static final long DEFAULT_SPLIT_BYTES = 128 * Sizes.MIB;

    @Override
    public List<Recommendation> advise(List<TunedStage> stages) {
        List<Recommendation> advice = new ArrayList<>();
        for (TunedStage stage : stages) {
            Sketch.Quantiles runTime = stage.stage.quantiles(TaskColumn.EXECUTOR_RUN_TIME);
            if (stage.tasks < Math.max(MIN_TASKS, (long) MIN_WAVES * stage.cores)
                    || runTime.p50() >= MAX_MEDIAN_MS
                    || runTime.p95() >= MAX_P95_MS) {
                continue;
            }
            String reason = "Stage " + stage.stage.stageId + " ran " + stage.tasks + " tasks on "
                    + Words.count(stage.cores, "core") + ", with a median of " + Words.duration(runTime.p50())
                    + " each. Fewer, larger tasks spend less on scheduling.";
            Evidence evidence = stage.evidence()
                    .with("cores", stage.cores)
                    .with("medianTaskMs", runTime.p50())
                    .with("p95TaskMs", runTime.p95());
            String partitions = stage.partitionCountSetting();
            if (partitions != null) {
                // The setting governs other stages too, and must still suit the largest.
                long needed = stages.stream()
                        .filter(other -> other.readsSqlShuffle() || partitions.equals(other.partitionCountSetting()))
                        .mapToLong(TinyTasks::tasksNeeded)
                        .max()
                        .orElseThrow();
                if (needed <= stage.tasks / 2) {
                    advice.add(stage.recommend(partitions, String.valueOf(needed), reason, evidence));
                }
            } else if (stage.scansFiles()
                    && stage.maxPartitionBytes() <= DEFAULT_SPLIT_BYTES / 2
                    && noScanIsSlow(stages)) {
                long size = Math.min(
                        DEFAULT_SPLIT_BYTES, stage.maxPartitionBytes() * Math.max(2, stage.tasks / tasksNeeded(stage)));
                advice.add(stage.recommend(TunedStage.MAX_PARTITION_BYTES, Sizes.format(size), reason, evidence));
            }
        }
        return advice;
    }

    private static long tasksNeeded(TunedStage stage) {
        if (stage.total(TaskColumn.MEMORY_BYTES_SPILLED) > 0) {
            return stage.tasks;
        }
        long bytes = stage.total(TaskColumn.SHUFFLE_READ_BYTES) + stage.total(TaskColumn.INPUT_BYTES);
        long byWork =
                Math.max(stage.total(TaskColumn.EXECUTOR_RUN_TIME) / TARGET_TASK_MS, bytes / TARGET_TASK_BYTES) + 1;
        return Math.max(2L * stage.cores, byWork);
    }

    private static boolean noScanIsSlow(List<TunedStage> stages) {
        return stages.stream()
                .filter(TunedStage::scansFiles)
                .allMatch(scan ->
                        scan.stage.quantiles(TaskColumn.EXECUTOR_RUN_TIME).p50() < TARGET_TASK_MS);
    }
}
