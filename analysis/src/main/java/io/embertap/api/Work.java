package io.embertap.api;

import io.embertap.profile.JobProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.TaskTotals;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Figures that span a run's jobs and SQL executions, over those that are kept. */
final class Work {
    private Work() {}

    /** The time in which at least one job ran. One without an end counts until the run's latest time. */
    static long jobTimeMs(List<JobProfile> jobs, Endings endings, long latest) {
        long total = 0;
        long coveredUntil = 0;
        for (JobProfile job : jobs.stream()
                .sorted(Comparator.comparingLong(each -> each.submissionTime))
                .toList()) {
            long end =
                    Math.min(latest, Objects.requireNonNullElse(endings.of(job).time(), latest));
            total += Math.max(0, end - Math.max(coveredUntil, job.submissionTime));
            coveredUntil = Math.max(coveredUntil, end);
        }
        return total;
    }

    static TaskTotals sum(Stream<StageProfile> stages) {
        TaskTotals sum = new TaskTotals();
        stages.forEach(stage -> sum.add(stage.totals));
        return sum;
    }

    static @Nullable Long between(@Nullable Long start, @Nullable Long end) {
        return start == null || end == null ? null : Math.max(0, end - start);
    }
}
