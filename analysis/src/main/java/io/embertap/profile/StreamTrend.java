package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.StreamProgress;
import org.jspecify.annotations.Nullable;

/** How a streaming query's backlog and watermark have moved over its latest batches. */
public final class StreamTrend {
    /** A backlog that sets no new high for this many batches has stopped growing. */
    private static final int MAX_FLAT_BATCHES = 3;

    /** The source's backlog, or where it reports none the batch's duration, at the start of its rise and at its highest. */
    public long from;

    public long peak;
    public int rises;
    public long risingMs;

    /** Batches with data since the watermark last moved, and the time from the first of them to the last. */
    public int batchesAtWatermark;

    public long watermarkStuckMs;

    private int flatBatches;
    private long riseStartedAt;
    private long stuckSince;

    public void add(StreamProgress batch, @Nullable StreamProgress before, long time) {
        long measure = batch.backlog != null ? batch.backlog : batch.durationMs;
        boolean overtaken = batch.backlog != null
                || requireNonNullElse(batch.inputRowsPerSecond, 0.0)
                        > requireNonNullElse(batch.processedRowsPerSecond, 0.0);
        if (before != null && batch.inputRows > 0 && overtaken && measure > peak) {
            peak = measure;
            rises++;
            flatBatches = 0;
            risingMs = time - riseStartedAt;
        } else if (before == null || rises == 0 || batch.inputRows == 0 || ++flatBatches >= MAX_FLAT_BATCHES) {
            from = measure;
            peak = measure;
            rises = 0;
            riseStartedAt = time;
            risingMs = 0;
        }

        if (batch.watermark == null || before == null || !batch.watermark.equals(before.watermark)) {
            batchesAtWatermark = 0;
            watermarkStuckMs = 0;
        } else if (batch.inputRows > 0) {
            stuckSince = batchesAtWatermark++ == 0 ? time : stuckSince;
            watermarkStuckMs = time - stuckSince;
        }
    }
}
