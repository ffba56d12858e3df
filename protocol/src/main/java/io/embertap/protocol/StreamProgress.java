package io.embertap.protocol;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A structured streaming query finished a micro-batch. */
public final class StreamProgress implements Event {
    /** Kafka's, and Delta's and Auto Loader's. */
    private static final String[] BACKLOG_METRICS = {"maxOffsetsBehindLatest", "numBytesOutstanding"};

    private static final int MAX_ENDPOINT_LENGTH = 4000;

    @Text(Text.Kind.ID)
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

    /** A short hash of its sources and its sink. */
    public @Nullable Integer endpoints;

    /** Takes the description of one source or sink. Some end in the address of an object, which no restart keeps. */
    public void addEndpoint(@Nullable String description) {
        String stable =
                Strings.clip(String.valueOf(description), MAX_ENDPOINT_LENGTH).replaceAll("@\\p{XDigit}+", "");
        endpoints = (31 * (endpoints == null ? 0 : endpoints) + stable.hashCode()) & 0xffff;
    }

    /** Adds what one source says is still waiting, if it says. */
    public void addBacklog(Function<String, @Nullable String> sourceMetrics) {
        for (String metric : BACKLOG_METRICS) {
            String value = sourceMetrics.apply(metric);
            if (value != null && value.matches("\\d{1,17}")) {
                backlog = (backlog == null ? 0 : backlog) + Long.parseLong(value);
            }
        }
    }
}
