package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** Why a task failed. Its figures travel in {@link TaskEnds}. */
public final class TaskFailure implements Event {
    public int stageId;
    public int stageAttemptId;
    public long taskId;
    public String executorId = "";

    /** The exception's class, or Spark's name for the reason, such as {@code FetchFailed}. */
    public String cause = "";

    public @Nullable String message;
}
