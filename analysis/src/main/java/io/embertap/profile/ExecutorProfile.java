package io.embertap.profile;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One executor, or the driver. */
public final class ExecutorProfile {
    public String executorId = "";
    public @Nullable String host;
    public @Nullable Integer cores;
    public @Nullable Integer gpus;
    public int resourceProfileId;
    public @Nullable Long addTime;
    public @Nullable Long removeTime;
    public @Nullable String removeReason;
    public Map<String, Long> peakMemory = new TreeMap<>();

    /** Stored apart, as every batch changes them. */
    public transient TaskTotals totals = new TaskTotals();
}
