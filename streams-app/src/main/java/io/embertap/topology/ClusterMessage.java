package io.embertap.topology;

import io.embertap.analysis.PartitionWatermark;
import io.embertap.capacity.CapacityPart;
import io.embertap.capacity.Demand;
import io.embertap.failure.RunReport;
import org.jspecify.annotations.Nullable;

/** A record of the demand topic: a run's demand or outcome, part of a snapshot, or word of how far an events partition has reported. */
record ClusterMessage(
        int eventPartition,
        long time,
        @Nullable Demand demand,
        @Nullable PartitionWatermark flow,
        @Nullable CapacityPart capacity,
        @Nullable RunReport report) {
    /** The key of a message that goes to every partition. No cluster's name is empty. */
    static final String BROADCAST_KEY = "";
}
