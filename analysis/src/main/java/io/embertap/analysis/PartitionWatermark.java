package io.embertap.analysis;

/**
 * Proof that a partition is caught up to a moment.
 *
 * @param time the broker's time of its latest tick
 * @param since since when its ticks have come without a gap
 * @param silentRuns its runs that have fallen silent, or were lost within the last minute
 */
public record PartitionWatermark(long time, long since, int heardRuns, int silentRuns) {}
