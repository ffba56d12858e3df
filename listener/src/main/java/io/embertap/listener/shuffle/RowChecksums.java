package io.embertap.listener.shuffle;

import io.embertap.listener.support.Getter;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Reads the outcome of the row checksums that Spark keeps from 4.1 on, and puts in no event. */
public final class RowChecksums {
    private static final Getter MISMATCHES = Getter.of(ShuffleStatus.class, "checksumMismatchIndices");

    private RowChecksums() {}

    /** How many of a shuffle's map tasks have had another checksum when run again; null for none or unknown. */
    public static @Nullable Integer changedMaps(int shuffleId) {
        SparkEnv env = SparkEnv.get();
        if (env == null || !(env.mapOutputTracker() instanceof MapOutputTrackerMaster)) {
            return null;
        }
        Option<ShuffleStatus> status = ((MapOutputTrackerMaster) env.mapOutputTracker())
                .shuffleStatuses()
                .get(shuffleId);
        Object indices = status.isDefined() ? MISMATCHES.get(status.get()) : null;
        int changed = indices == null ? 0 : ((scala.collection.Iterable<?>) indices).size();
        return changed == 0 ? null : changed;
    }
}
