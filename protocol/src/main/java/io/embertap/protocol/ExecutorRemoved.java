package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** An executor was released or lost. */
public final class ExecutorRemoved implements Event {
    public long time;

    @Text(Text.Kind.ID)
    public String executorId = "";

    @Text(Text.Kind.ERROR)
    public @Nullable String reason;

    /** A {@link MemoryFault} in lower case, or {@code none}. */
    @Text(Text.Kind.ID)
    public @Nullable String memoryFault;

    /** The id of a {@code FailureCause}. */
    @Text(Text.Kind.ID)
    public @Nullable String failureCause;
}
