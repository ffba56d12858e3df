package io.embertap.protocol;

import java.util.Map;
import java.util.TreeMap;

/** The memory peaks of one executor, or of the driver, so far. */
public final class ExecutorMemory implements Event {
    public String executorId = "";

    /** Bytes, by Spark's name for the metric, such as {@code JVMHeapMemory}. */
    public Map<String, Long> peaks = new TreeMap<>();
}
