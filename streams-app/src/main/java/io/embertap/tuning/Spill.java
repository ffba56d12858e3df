package io.embertap.tuning;

import io.embertap.finding.Recommendation;
import io.embertap.finding.Words;
import io.embertap.protocol.Sizes;
import io.embertap.protocol.TaskColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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
                    .forEach((property, value) -> advice.add(stage.recommend(
                            property,
                            value,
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

    private static Map<String, String> smallerTasks(TunedStage stage, long factor) {
        Map<String, String> changes = new LinkedHashMap<>();
        String partitions = stage.partitionCountSetting();
        if (partitions != null) {
            changes.put(partitions, String.valueOf(stage.tasks * factor));
            // Else adaptive execution would merge the new partitions again.
            long size = wholeMebibytes(
                    stage.stage.quantiles(TaskColumn.SHUFFLE_READ_BYTES).p50() / factor);
            if (stage.coalesces() && size < stage.advisoryBytes()) {
                changes.put(TunedStage.ADVISORY_SIZE, Sizes.format(size));
            }
        } else if (stage.stage.parts.contains("AQEShuffleRead") && stage.readsSqlShuffle()) {
            smallerSize(stage.advisoryBytes(), stage, TaskColumn.SHUFFLE_READ_BYTES, factor)
                    .ifPresent(size -> changes.put(TunedStage.ADVISORY_SIZE, size));
        } else if (stage.scansFiles()) {
            smallerSize(stage.maxPartitionBytes(), stage, TaskColumn.INPUT_BYTES, factor)
                    .ifPresent(size -> changes.put(TunedStage.MAX_PARTITION_BYTES, size));
        }
        return changes;
    }

    /** A task well over the size that is set comes from something that cannot be split, so a smaller size is no use. */
    private static Optional<String> smallerSize(long current, TunedStage stage, TaskColumn read, long factor) {
        long perTask = stage.stage.quantiles(read).p50();
        long size = wholeMebibytes(Math.min(current, perTask) / factor);
        return perTask <= 2 * current && size < current ? Optional.of(Sizes.format(size)) : Optional.empty();
    }

    private static long wholeMebibytes(long bytes) {
        return Math.max(1, bytes / Sizes.MIB) * Sizes.MIB;
    }
}
