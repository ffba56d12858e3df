package io.embertap.capacity;

/** One record's worth of a snapshot. The parts of one snapshot come in order. */
public record CapacityPart(String cluster, String snapshotId, int index, int count, Capacity part) {}
