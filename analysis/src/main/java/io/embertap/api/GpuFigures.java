package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.embertap.profile.GpuReadings;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.TaskColumn;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The GPU metrics that tasks reported, and what the devices' samples add to them. */
public record GpuFigures(@JsonValue Map<String, Long> byName) {
    private static final String SAMPLED = "sampledMs";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public GpuFigures {}

    static GpuFigures of(TaskTotals totals, @Nullable GpuReadings readings) {
        Map<String, Long> figures = new LinkedHashMap<>();
        for (TaskColumn column : TaskColumn.ALL) {
            if (totals.hasGpuMetric(column)) {
                figures.put(nameOf(column), totals.get(column));
            }
        }
        if (readings != null && readings.sampledMs > 0) {
            figures.put(SAMPLED, readings.sampledMs);
            figures.put("throttledMs", readings.slowedMs);
            figures.computeIfAbsent("utilizationPercent", absent -> readings.meanPercent());
            figures.computeIfAbsent("peakMemoryUsedBytes", absent -> readings.peakMemoryBytes);
        }
        return new GpuFigures(Collections.unmodifiableMap(figures));
    }

    static @Nullable GpuFigures ifAny(TaskTotals totals, @Nullable GpuReadings readings) {
        GpuFigures figures = of(totals, readings);
        return figures.byName.isEmpty() ? null : figures;
    }

    public @Nullable Long get(TaskColumn column) {
        return byName.get(nameOf(column));
    }

    /** All but the two spans of time that the others are measured over. */
    public Map<String, Long> headlines() {
        Map<String, Long> figures = new LinkedHashMap<>(byName);
        figures.keySet().removeAll(Set.of(SAMPLED, nameOf(TaskColumn.GPU_TIME)));
        return figures;
    }

    /** {@code gpuSemaphoreWait} becomes {@code semaphoreWaitMs}. */
    private static String nameOf(TaskColumn column) {
        if (column == TaskColumn.GPU_MAX_WAITING_TASKS) {
            return "maxWaitingTasks";
        }
        String name = column.wireName.substring("gpu".length());
        String unit = name.endsWith("Time") || name.endsWith("Wait") ? "Ms" : "";
        return Character.toLowerCase(name.charAt(0)) + name.substring(1) + unit;
    }
}
