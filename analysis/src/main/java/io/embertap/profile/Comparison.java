package io.embertap.profile;

import org.jspecify.annotations.Nullable;

/** What came of comparing a run's result with the earlier ones of the same query and input. */
public record Comparison(
        String runId,
        @Nullable Long sqlId,
        boolean first,
        @Nullable Divergence divergence) {}
