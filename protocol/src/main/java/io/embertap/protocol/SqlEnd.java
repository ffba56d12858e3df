package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A SQL or DataFrame execution finished. */
public final class SqlEnd implements Event {
    public long time;
    public long sqlId;

    /** Absent on Spark 3.3, which does not say. */
    public @Nullable Boolean failed;

    public @Nullable String error;
}
