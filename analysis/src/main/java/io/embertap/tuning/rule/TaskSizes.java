package io.embertap.tuning.rule;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;

import io.embertap.driver.config.Sizes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the settings that decide how much each of a stage's tasks reads. */
public final class TaskSizes {
    /** Sizes fitted below this to a small run would make thousands of tasks and files of a large one. */
    public static final long LEAST_BYTES = 8 * MIB;

    private TaskSizes() {}

    /** Returns what would make the tasks so many times smaller, or nothing if the code decides their size. */
    public static Map<String, String> smaller(TunedStage stage, long factor) {
        Map<String, String> changes = new LinkedHashMap<>();
        String partitions = stage.partitionCountSetting();
        if (partitions != null) {
            changes.put(partitions, String.valueOf(stage.tasks * factor));
            // Else adaptive execution would merge the new partitions again. Their count still limits the tasks.
            long size = wholeMebibytes(stage.median(SHUFFLE_READ_BYTES) / factor);
            if (stage.coalesces() && size < stage.advisoryBytes()) {
                changes.put(Keys.ADVISORY_SIZE, Sizes.format(size));
            }
        } else if (stage.readsAdaptively()) {
            smallerSize(stage.advisoryBytes(), stage.median(SHUFFLE_READ_BYTES), factor)
                    .ifPresent(size -> changes.put(Keys.ADVISORY_SIZE, size));
            if (!changes.isEmpty() && stage.tasks * factor > stage.sqlPartitions()) {
                changes.put(stage.sqlPartitionSetting(), String.valueOf(stage.tasks * factor));
            }
        } else if (stage.scansFiles()) {
            smallerSize(stage.maxPartitionBytes(), stage.median(INPUT_BYTES), factor)
                    .ifPresent(size -> changes.put(Keys.MAX_PARTITION_BYTES, size));
        }
        return changes;
    }

    public static long wholeMebibytes(long bytes) {
        return Math.max(1, bytes / MIB) * MIB;
    }

    /** A task well over the size that is set comes from something that cannot be split, so a smaller size is no use. */
    private static Optional<String> smallerSize(long current, long perTask, long factor) {
        long size = Math.max(LEAST_BYTES, wholeMebibytes(Math.min(current, perTask) / factor));
        return perTask > 0 && perTask <= 2 * current && size < Math.min(current, perTask)
                ? Optional.of(Sizes.format(size))
                : Optional.empty();
    }
}
