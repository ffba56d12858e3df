package io.embertap.profile;

import io.embertap.protocol.StreamProgress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One structured streaming query, across its restarts. */
public final class StreamProfile {
    private static final int RECENT_BATCHES = 60;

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

    /** The latest batches, oldest first. */
    public List<MicroBatch> recent = new ArrayList<>();

    /** What one batch did. */
    public record MicroBatch(
            long time,
            long durationMs,
            @Nullable Double inputRowsPerSecond,
            @Nullable Double processedRowsPerSecond,
            @Nullable Long backlog,
            long stateRows) {}

    public void remember(StreamProgress batch, long time) {
        recent.add(new MicroBatch(
                time,
                batch.durationMs,
                batch.inputRowsPerSecond,
                batch.processedRowsPerSecond,
                batch.backlog,
                batch.stateRows));
        if (recent.size() > RECENT_BATCHES) {
            recent.remove(0);
        }
    }
}
