package io.embertap.listener;

import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.executor.ExecutorMetrics;

/** Keeps each executor's memory peaks, so that one is sent only when it has risen. */
final class MemoryPeaks {
    private static final String[] METRICS = ExecutorMemory.METRICS.toArray(new String[0]);

    private final Map<String, long[]> peaks = new HashMap<>();
    private final Set<String> risen = new HashSet<>();

    /** A task that ended between two polls reports zeroes. */
    static boolean isMeasured(ExecutorMetrics metrics) {
        return metrics.getMetricValue(METRICS[0]) > 0;
    }

    void observe(String executorId, ExecutorMetrics metrics) {
        long[] known = peaks.computeIfAbsent(executorId, id -> new long[METRICS.length]);
        for (int i = 0; i < METRICS.length; i++) {
            long value = metrics.getMetricValue(METRICS[i]);
            if (value > known[i]) {
                known[i] = value;
                risen.add(executorId);
            }
        }
    }

    void drain(String executorId, Consumer<Event> sink) {
        long[] known = peaks.get(executorId);
        if (known == null || !risen.remove(executorId)) {
            return;
        }
        ExecutorMemory memory = new ExecutorMemory();
        memory.executorId = executorId;
        for (int i = 0; i < METRICS.length; i++) {
            // Spark also reports zero for what it does not measure.
            if (known[i] > 0) {
                memory.peaks.put(METRICS[i], known[i]);
            }
        }
        sink.accept(memory);
    }

    void drainAll(Consumer<Event> sink) {
        for (String executorId : new ArrayList<>(risen)) {
            drain(executorId, sink);
        }
    }

    void forget(String executorId) {
        peaks.remove(executorId);
    }
}
