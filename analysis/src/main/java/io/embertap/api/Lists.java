package io.embertap.api;

import io.embertap.finding.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pages of the API's lists. Each says how many items match in all. */
public final class Lists {
    private Lists() {}

    public record Apps(
            List<AppSummary> apps, int total, @Nullable String nextCursor) {}

    public record Findings(
            List<Finding> findings, int total, @Nullable String nextCursor) {}

    public record Clusters(List<ClusterDetail> clusters) {}

    public record WorkloadList(
            List<WorkloadSummary> workloads,
            int total,
            @Nullable String nextCursor) {}

    public record TuningList(List<TuningDetail> tuning) {}
}
