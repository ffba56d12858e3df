package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A job succeeded, failed or was cancelled. */
public final class JobEnd implements Event {
    public long time;
    public int jobId;
    public boolean failed;
    public @Nullable String error;
}
