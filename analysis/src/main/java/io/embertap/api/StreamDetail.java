package io.embertap.api;

import io.embertap.profile.Status;
import io.embertap.profile.StreamProfile;
import io.embertap.protocol.StreamProgress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One structured streaming query, across its restarts. Its progress has the shape of the event format. */
public record StreamDetail(
        String queryId,
        @Nullable String name,
        Status status,
        long batches,
        long inputRows,
        @Nullable StreamProgress lastProgress,
        @Nullable String error,
        @Nullable List<StreamProfile.MicroBatch> recentBatches) {

    static StreamDetail of(StreamProfile stream) {
        return new StreamDetail(
                stream.queryId,
                stream.name,
                stream.status,
                stream.batches,
                stream.inputRows,
                stream.lastProgress,
                stream.error,
                stream.recent.isEmpty() ? null : stream.recent);
    }
}
