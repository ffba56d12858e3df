package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A SQL or DataFrame execution finished. */
public final class SqlEnd implements Event {
    public long time;
    public long sqlId;

    /** Absent on Spark 3.3, which does not say. */
    public @Nullable Boolean failed;

    /** Present if its result changes with the way that its rows are partitioned, as a seeded sample does. */
    public @Nullable Boolean partitionSensitive;

    @Text(Text.Kind.ERROR)
    public @Nullable String error;

    /** A {@link MemoryFault} in lower case, or {@code none}. */
    @Text(Text.Kind.ID)
    public @Nullable String memoryFault;

    /** The id of a {@code FailureCause}. */
    @Text(Text.Kind.ID)
    public @Nullable String failureCause;
}
