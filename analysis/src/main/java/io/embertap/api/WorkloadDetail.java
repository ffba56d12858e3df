package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.finding.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A workload with its history.
 *
 * @param runs its latest listed runs, newest first
 * @param trend its sums for each day on which it ran, oldest first, which outlast the runs
 */
public record WorkloadDetail(
        @JsonUnwrapped WorkloadSummary summary,
        List<AppSummary> runs,
        List<CostLine> trend,
        List<Finding> findings,
        @Nullable TuningDetail tuning,
        @Nullable String currency) {}
