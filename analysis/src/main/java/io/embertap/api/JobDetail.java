package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.profile.JobProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.profile.TaskTotals;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One job. Its totals leave out the stages that it skipped, which an earlier job ran. */
public record JobDetail(
        int jobId,
        Status status,
        @Nullable String description,
        @Nullable Long sqlId,
        List<Integer> stageIds,
        long submissionTime,
        @Nullable Long completionTime,
        @Nullable Long durationMs,
        @Nullable String error,
        @JsonUnwrapped TaskFigures totals,
        @Nullable GpuFigures gpu) {

    static JobDetail of(JobProfile job, Endings.Ending end, Map<Integer, List<StageProfile>> attempts) {
        TaskTotals totals = Work.sum(job.stageIds.stream()
                .flatMap(stageId -> attempts.getOrDefault(stageId, List.of()).stream())
                .filter(stage -> stage.submissionTime == null || stage.submissionTime >= job.submissionTime));
        return new JobDetail(
                job.jobId,
                end.status(),
                job.description,
                job.sqlId,
                job.stageIds,
                job.submissionTime,
                end.time(),
                Work.between(job.submissionTime, end.time()),
                end.error(),
                TaskFigures.of(totals),
                GpuFigures.ifAny(totals, null));
    }
}
