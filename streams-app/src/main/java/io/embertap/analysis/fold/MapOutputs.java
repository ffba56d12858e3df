package io.embertap.analysis.fold;

import io.embertap.protocol.ShuffleOrigin;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the listener alone knows of one shuffle's map side. */
final class MapOutputs {
    /** Keeps the row well within its limit. Later map tasks are not compared. */
    private static final int MAX_MAPS = 50_000;

    /** By map task, the records of its latest attempt plus one, so that 0 means none yet. */
    long[] records = new long[0];

    int changedChecksums;

    @Nullable
    ShuffleOrigin origin;

    /** Returns whether an earlier attempt wrote another number. */
    boolean differs(long map, long written) {
        if (map < 0 || map >= MAX_MAPS || written < 0) {
            return false;
        } else if (map >= records.length) {
            records = Arrays.copyOf(records, (int) Math.min(MAX_MAPS, map + map / 2 + 1));
        }
        long before = records[(int) map];
        records[(int) map] = written + 1;
        return before != 0 && before != written + 1;
    }
}
