package io.embertap.analysis;

/**
 * Proof that a partition is caught up to a moment.
 *
 * @param time the broker's time of its latest tick
 * @param since since when its ticks have come without a gap
 */
public record Flow(long time, long since) {}
