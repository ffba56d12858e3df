package io.embertap.protocol;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The memory peaks of one executor, or of the driver, so far. */
public final class ExecutorMemory implements Event {
    /** The metrics that are kept. The first is above zero in every real measurement. */
    public static final List<String> METRICS = Collections.unmodifiableList(Arrays.asList(
            "JVMHeapMemory",
            "JVMOffHeapMemory",
            "OnHeapExecutionMemory",
            "OffHeapExecutionMemory",
            "OnHeapStorageMemory",
            "OffHeapStorageMemory",
            "OnHeapUnifiedMemory",
            "OffHeapUnifiedMemory",
            "DirectPoolMemory",
            "MappedPoolMemory",
            "ProcessTreeJVMRSSMemory",
            "ProcessTreePythonRSSMemory",
            "ProcessTreeOtherRSSMemory"));

    @Text(Text.Kind.ID)
    public String executorId = "";

    /** Bytes, by Spark's name for the metric, such as {@code JVMHeapMemory}. */
    @Text(Text.Kind.ID)
    public Map<String, Long> peaks = new TreeMap<>();
}
