package io.embertap.api;

import io.embertap.profile.JobProfile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a run's jobs and SQL executions ended. One whose end was lost ended with the last of its parts. */
final class Endings {
    private final boolean endsMayBeLost;
    private final Map<Integer, List<StageProfile>> attempts;
    private final Map<Long, List<JobProfile>> jobsOfExecution;

    record Ending(
            Status status, @Nullable Long time, @Nullable String error) {}

    Endings(RunProfile run, List<JobProfile> jobs, Map<Integer, List<StageProfile>> attempts) {
        this.attempts = attempts;
        endsMayBeLost = run.state != RunProfile.State.RUNNING || !run.losses.none();
        jobsOfExecution =
                jobs.stream().collect(Collectors.groupingBy(job -> Objects.requireNonNullElse(job.sqlId, -1L)));
    }

    Ending of(JobProfile job) {
        Ending told = new Ending(job.status, job.completionTime, job.error);
        if (job.status != Status.RUNNING || !endsMayBeLost || job.stageIds.isEmpty()) {
            return told;
        }
        // Spark numbers a job's final stage after those that feed it.
        return withTheLast(
                told,
                job.submissionTime,
                attempts.getOrDefault(Collections.max(job.stageIds), List.of()).stream()
                        .map(stage -> new Ending(stage.status, stage.completionTime, null)));
    }

    Ending of(SqlProfile sql) {
        List<JobProfile> jobs = jobsOfExecution.getOrDefault(sql.sqlId, List.of());
        Ending ending = new Ending(sql.status, sql.completionTime, sql.error);
        if (sql.status == Status.RUNNING && endsMayBeLost) {
            ending = withTheLast(ending, sql.submissionTime, jobs.stream().map(this::of));
        }
        // Before 3.4, Spark does not say how an execution ended. Adaptive execution may cancel a job before the last.
        JobProfile last = jobs.isEmpty() ? null : jobs.get(jobs.size() - 1);
        return ending.status == Status.ENDED && last != null && last.status == Status.FAILED
                ? new Ending(Status.FAILED, ending.time, last.error)
                : ending;
    }

    private static Ending withTheLast(Ending told, long start, Stream<Ending> parts) {
        List<Ending> all = parts.toList();
        if (all.isEmpty() || all.stream().anyMatch(part -> part.status == Status.RUNNING)) {
            return told;
        }
        return new Ending(
                Status.ENDED,
                all.stream()
                        .mapToLong(part -> Objects.requireNonNullElse(part.time, start))
                        .reduce(start, Math::max),
                null);
    }
}
