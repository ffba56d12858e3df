package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** One attempt of a stage finished. Ends of its killed tasks can still follow. */
public final class StageEnd implements Event {
    public @Nullable Long time;

    /** For a start that had no time, as in the logs of Spark 1. */
    public @Nullable Long submissionTime;

    public int stageId;
    public int attemptId;
    public int numTasks;
    public boolean failed;

    @Text(Text.Kind.ERROR)
    public @Nullable String error;

    /** How many map tasks of its shuffle have so far had another row checksum when run again, by Spark's own count. */
    public @Nullable Integer changedMaps;
}
