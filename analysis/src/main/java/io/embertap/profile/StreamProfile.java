package io.embertap.profile;

import io.embertap.protocol.StreamProgress;
import org.jspecify.annotations.Nullable;

/** One structured streaming query, across its restarts. */
public final class StreamProfile {
    public String queryId = "";
    public @Nullable String name;
    public Status status = Status.RUNNING;
    public long batches;
    public long inputRows;
    public @Nullable StreamProgress lastProgress;
    public @Nullable String error;

    /** Of its latest start and end: the app's time, and the place among the run's starts and ends. */
    public long startTime;

    public long endTime;
    public long startOrder;
    public long endOrder;
    /** The place of its first start. */
    public long firstOrder;

    public StreamTrend trend = new StreamTrend();
}
