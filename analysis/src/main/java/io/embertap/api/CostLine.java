package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;

/**
 * What some runs held over some days. Memory and GPUs count as used in the same share as the cores beside them.
 *
 * @param key the workload, the cluster, the label's value or the day; empty for the runs that lack the label
 * @param workloadId set if all of it is one workload's
 * @param used the part in which tasks ran, of which {@code failed} and {@code retried} were in vain
 */
public record CostLine(
        String key,
        @Nullable String workloadId,
        @JsonUnwrapped Hours held,
        Hours used,
        Hours idle,
        Hours failed,
        Hours retried,
        long runs,
        long failedRuns,
        long durationMs,
        long inputBytes,
        long outputBytes) {
    public Hours wasted() {
        return idle.plus(failed).plus(retried);
    }
}
