package io.embertap.integrity;

import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;

/**
 * What the first attempt of each map task wrote to each partition, all together. It confirms an ordinary read without the maps'
 * own digests. It names its attempts, so later ones leave it true.
 */
public final class PartitionTotals {
    /** Of maps and of partitions, which keeps it well within the size of a row. */
    private static final int MAX_COUNT = 20_000;

    // Both ascend.
    long[] mapIndexes = {};
    long[] mapIds = {};

    long[] rows = {};
    long[] sums = {};

    public static boolean takes(ShuffleWrite write) {
        return write.unchecked == null
                && !write.totalsOnly
                && write.mapIndex >= 0
                && write.mapIndex < MAX_COUNT
                && write.rows.length <= MAX_COUNT
                && write.rows.length == write.sums.length;
    }

    /** The write must be one that it {@link #takes}. */
    public void add(ShuffleWrite write) {
        if (mapIds.length == 0) {
            rows = new long[write.rows.length];
            sums = new long[write.rows.length];
        }
        int index = Arrays.binarySearch(mapIndexes, write.mapIndex);
        int id = Arrays.binarySearch(mapIds, write.mapId);
        if (index < 0 && id < 0 && write.rows.length == rows.length) {
            mapIndexes = ArrayUtils.insert(-index - 1, mapIndexes, write.mapIndex);
            mapIds = ArrayUtils.insert(-id - 1, mapIds, write.mapId);
            for (int partition = 0; partition < rows.length; partition++) {
                rows[partition] += write.rows[partition];
                sums[partition] += write.sums[partition];
            }
        }
    }

    /** Whether a read of all maps got exactly this, from these attempts. False says nothing, and the ledger must decide. */
    public boolean confirm(ShuffleRead read) {
        return !read.opaqueValues
                && read.startMap == 0
                && read.endMap > 0
                && read.endMap == mapIndexes.length
                && mapIndexes[read.endMap - 1] == read.endMap - 1
                && read.startPartition >= 0
                && read.startPartition <= read.endPartition
                && read.endPartition <= rows.length
                && Tally.of(read).equals(Tally.share(rows, sums, read))
                && knowsAll(read.mapIdRanges);
    }

    private boolean knowsAll(long[] ranges) {
        for (int pair = 0; pair + 1 < ranges.length; pair += 2) {
            int first = Arrays.binarySearch(mapIds, ranges[pair]);
            int last = Arrays.binarySearch(mapIds, ranges[pair + 1] - 1);
            if (first < 0 || last < 0 || last - first != ranges[pair + 1] - 1 - ranges[pair]) {
                return false;
            }
        }
        return true;
    }
}
