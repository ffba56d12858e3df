package io.embertap.profile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job. */
public final class JobProfile {
    public int jobId;
    public Status status = Status.RUNNING;
    public @Nullable String description;
    public @Nullable Long sqlId;
    public List<Integer> stageIds = List.of();
    public long submissionTime;
    public @Nullable Long completionTime;
    public @Nullable String error;
}
