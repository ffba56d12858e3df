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
}
