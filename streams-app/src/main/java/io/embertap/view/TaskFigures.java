package io.embertap.view;

import io.embertap.profile.GpuReadings;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.TaskColumn;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Task totals under the names of Spark's REST API. */
public final class TaskFigures {
    public static final String COMPLETE = "numCompleteTasks";
    public static final String FAILED = "numFailedTasks";
    public static final String KILLED = "numKilledTasks";

    private TaskFigures() {}

    /** As in Spark, a metric that no task reported counts as 0. */
    static Map<String, Long> of(TaskTotals totals) {
        Map<String, Long> figures = new LinkedHashMap<>();
        figures.put(COMPLETE, totals.succeeded);
        figures.put(FAILED, totals.failed);
        figures.put(KILLED, totals.killed);
        for (TaskColumn column : TaskColumn.ALL) {
            if (column.fold != TaskColumn.Fold.NONE && !column.gpu) {
                figures.put(nameOf(column), totals.get(column));
            }
        }
        return figures;
    }

    /** The GPU metrics that were reported: {@code gpuSemaphoreWait} becomes {@code semaphoreWaitMs}. */
    static Map<String, Long> gpu(TaskTotals totals, @Nullable GpuReadings readings) {
        Map<String, Long> figures = new LinkedHashMap<>();
        for (TaskColumn column : TaskColumn.ALL) {
            if (totals.hasGpuMetric(column)) {
                figures.put(nameOf(column), totals.get(column));
            }
        }
        if (readings != null && readings.sampledMs > 0) {
            figures.put("sampledMs", readings.sampledMs);
            figures.put("throttledMs", readings.slowedMs);
            figures.computeIfAbsent("utilizationPercent", absent -> readings.meanPercent());
            figures.computeIfAbsent("peakMemoryUsedBytes", absent -> readings.peakMemoryBytes);
        }
        return figures;
    }

    public static String nameOf(TaskColumn column) {
        if (!column.gpu) {
            // A bare "duration" on a stage would read as the stage's own.
            return column == TaskColumn.DURATION ? "taskDuration" : column.wireName;
        }
        if (column == TaskColumn.GPU_MAX_WAITING_TASKS) {
            return "maxWaitingTasks";
        }
        String name = column.wireName.substring("gpu".length());
        String unit = name.endsWith("Time") || name.endsWith("Wait") ? "Ms" : "";
        return Character.toLowerCase(name.charAt(0)) + name.substring(1) + unit;
    }
}
