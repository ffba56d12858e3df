package io.embertap.profile;

import org.jspecify.annotations.Nullable;

/**
 * One kind of node.
 *
 * @param containerBytes what its cluster manager may give out, where a description says so
 */
public record Machine(
        @Nullable String type,
        int cores,
        long memoryBytes,
        @Nullable Long containerBytes,
        int gpus,
        @Nullable Long gpuMemoryBytes) {}
