package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A structured streaming query finished a micro-batch. */
public final class StreamProgress implements Event {
    public String queryId = "";
    public @Nullable Long time;
    public long batchId;
    public long inputRows;
    public long durationMs;
    public @Nullable Double inputRowsPerSecond;
    public @Nullable Double processedRowsPerSecond;
    public @Nullable Long watermark;
    /** What its sources have yet to give, in their own unit, where they say. */
    public @Nullable Long backlog;

    public long stateRows;
    public long stateBytes;
}
