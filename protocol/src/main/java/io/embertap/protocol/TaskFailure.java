package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** Why a task failed. Its figures travel in {@link TaskEnds}. */
public final class TaskFailure implements Event {
    public int stageId;
    public int stageAttemptId;
    public long taskId;

    @Text(Text.Kind.ID)
    public String executorId = "";

    /** The exception's class, or Spark's name for the reason, such as {@code FetchFailed}. */
    @Text(Text.Kind.ID)
    public String cause = "";

    @Text(Text.Kind.ERROR)
    public @Nullable String message;

    /** A {@link MemoryFault} in lower case, or {@code none}. */
    @Text(Text.Kind.ID)
    public @Nullable String memoryFault;

    /** The id of a {@code FailureCause}. */
    @Text(Text.Kind.ID)
    public @Nullable String failureCause;

    /** The executor from which it could not fetch. */
    @Text(Text.Kind.ID)
    public @Nullable String serverId;

    /** How long the attempt held its slot. */
    public long durationMs;
}
