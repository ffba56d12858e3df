package io.embertap.tuning;

import io.embertap.finding.Recommendation;
import io.embertap.finding.Words;
import io.embertap.protocol.Sizes;
import io.embertap.protocol.TaskColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Advises smaller tasks where the typical task does not fit in memory. */
final class Spill implements TuningRule {
    private static final long MIN_SPILLED_BYTES = 64 * Sizes.MIB;
    private static final double HEADROOM = 1.25;
    private static final int MAX_FACTOR = 16;

    @Override
    public List<Recommendation> advise(List<TunedStage> stages) {
        List<Recommendation> advice = new ArrayList<>();
        for (TunedStage stage : stages) {
            // If the median task did not spill, the cause is skew, and more partitions would not divide a hot key.
            long spilled =
                    stage.stage.quantiles(TaskColumn.MEMORY_BYTES_SPILLED).p50();
            if (spilled == 0 || stage.total(TaskColumn.MEMORY_BYTES_SPILLED) < MIN_SPILLED_BYTES) {
                continue;
            }
            long fitted = Math.max(
                    1, stage.stage.quantiles(TaskColumn.PEAK_EXECUTION_MEMORY).p50());
            long factor = (long) Math.min(MAX_FACTOR, Math.ceil(HEADROOM * (spilled + fitted) / fitted));
            smallerTasks(stage, factor)
                    .ifPresent(change -> advice.add(stage.recommend(
                            change.getKey(),
                            change.getValue(),
                            "Stage " + stage.stage.stageId + " spilled "
                                    + Words.bytes(stage.total(TaskColumn.MEMORY_BYTES_SPILLED)) + " from memory. Tasks "
                                    + factor + " times smaller spill less or not at all.",
                            stage.evidence()
                                    .with("memoryBytesSpilled", stage.total(TaskColumn.MEMORY_BYTES_SPILLED))
                                    .with("diskBytesSpilled", stage.total(TaskColumn.DISK_BYTES_SPILLED))
                                    .with("medianMemoryBytesSpilled", spilled)
                                    .with("medianPeakExecutionMemory", fitted))));
        }
        return advice;
    }

    private static Optional<Map.Entry<String, String>> smallerTasks(TunedStage stage, long factor) {
        String partitions = stage.partitionCountSetting();
        if (partitions != null) {
            return Optional.of(Map.entry(partitions, String.valueOf(stage.tasks * factor)));
        } else if (stage.stage.parts.contains("AQEShuffleRead") && stage.readsSqlShuffle()) {
            return smallerSize(
                    TunedStage.ADVISORY_SIZE, stage.advisoryBytes(), stage, TaskColumn.SHUFFLE_READ_BYTES, factor);
        } else if (stage.scansFiles()) {
            return smallerSize(
                    TunedStage.MAX_PARTITION_BYTES, stage.maxPartitionBytes(), stage, TaskColumn.INPUT_BYTES, factor);
        }
        return Optional.empty();
    }

    /** A task well over the size that is set comes from something that cannot be split, so a smaller size is no use. */
    private static Optional<Map.Entry<String, String>> smallerSize(
            String property, long current, TunedStage stage, TaskColumn read, long factor) {
        long perTask = stage.stage.quantiles(read).p50();
        long size = Math.max(1, Math.min(current, perTask) / factor / Sizes.MIB) * Sizes.MIB;
        return perTask <= 2 * current && size < current
                ? Optional.of(Map.entry(property, Sizes.format(size)))
                : Optional.empty();
    }
}
