package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.profile.ExecutorProfile;
import io.embertap.tuning.rule.Footprint;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One executor, or the driver. */
public record ExecutorDetail(
        String executorId,
        @Nullable String host,
        @Nullable Integer cores,
        @Nullable Integer gpus,
        @Nullable Long addTime,
        @Nullable Long removeTime,
        @Nullable String removeReason,
        Map<String, Long> peakMemory,
        @JsonUnwrapped TaskFigures totals,
        @Nullable GpuFigures gpu) {

    static ExecutorDetail of(ExecutorProfile executor) {
        return new ExecutorDetail(
                executor.executorId,
                executor.host,
                executor.cores,
                executor.gpus,
                executor.addTime,
                executor.removeTime,
                executor.removeReason,
                new TreeMap<>(executor.peakMemory),
                TaskFigures.of(executor.totals),
                GpuFigures.ifAny(executor.totals, null));
    }

    public boolean driver() {
        return executorId.equals("driver");
    }

    /** 0 if Spark has not polled it. */
    public long peakHeapBytes() {
        return peakMemory.getOrDefault(Footprint.HEAP_PEAK, 0L);
    }
}
