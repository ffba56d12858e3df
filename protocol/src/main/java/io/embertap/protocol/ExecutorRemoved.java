package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** An executor was released or lost. */
public final class ExecutorRemoved implements Event {
    public long time;
    public String executorId = "";
    public @Nullable String reason;
}
