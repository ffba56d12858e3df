package io.embertap.api;

import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A workload in brief.
 *
 * @param labels those of its latest run
 * @param runCount of the last 30 days, as are its failed runs and its core-hours
 * @param usualDurationMs the median of its latest listed runs that ended well
 * @param latest its last ten listed runs, newest first
 */
public record WorkloadSummary(
        String id,
        String name,
        String cluster,
        Map<String, String> labels,
        long runCount,
        long failedRunCount,
        double coreHours,
        @Nullable Double price,
        @Nullable Long usualDurationMs,
        List<Run> latest) {
    public record Run(
            String runId,
            long startTime,
            long durationMs,
            RunProfile.State state,
            @Nullable RunOutcome outcome) {
        public static Run of(AppSummary run) {
            return new Run(run.runId(), run.startTime(), run.timeMs(), run.state(), run.outcome());
        }
    }
}
