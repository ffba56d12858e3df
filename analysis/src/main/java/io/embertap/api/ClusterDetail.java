package io.embertap.api;

import io.embertap.capacity.ClusterSummary;
import org.jspecify.annotations.Nullable;

/**
 * A watched cluster.
 *
 * @param watch starting, ok, refused, unreachable or stale
 * @param latest what the watch last saw, however long ago
 */
public record ClusterDetail(
        String name, String watch, @Nullable ClusterSummary latest) {}
