package io.embertap.integrity;

import static java.util.Objects.requireNonNull;

import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt of each map task wrote to each partition, all together. It confirms an ordinary read without the maps' own
 * digests. It names its attempts, so later ones leave it true.
 *
 * @param mapIds ascending
 */
@SuppressWarnings("ArrayRecordComponent") // A stored row, which is never compared.
public record PartitionTotals(long[] mapIds, long[] rows, long[] sums) {
    /** Well within the size of a row. */
    private static final int MAX_NUMBERS = 50_000;

    /** Empty unless each of the shuffle's maps has one attempt, with a digest of each partition. */
    public static Optional<PartitionTotals> of(ShuffleLedger ledger, int maps, int partitions) {
        if (maps <= 0 || partitions <= 0 || maps + 2L * partitions > MAX_NUMBERS || ledger.byMap.size() != maps) {
            return Optional.empty();
        }
        if (!IntStream.range(0, maps).allMatch(index -> isPlain(ledger.byMap.get(index), partitions))) {
            return Optional.empty();
        }
        PartitionTotals totals = new PartitionTotals(new long[maps], new long[partitions], new long[partitions]);
        for (int index = 0; index < maps; index++) {
            ShuffleWrite write = requireNonNull(ledger.byMap.get(index)).writes.get(0);
            totals.mapIds[index] = write.mapId;
            for (int partition = 0; partition < partitions; partition++) {
                totals.rows[partition] += write.rows[partition];
                totals.sums[partition] += write.sums[partition];
            }
        }
        Arrays.sort(totals.mapIds);
        return Optional.of(totals);
    }

    private static boolean isPlain(@Nullable MapAttempts map, int partitions) {
        ShuffleWrite write = map == null || map.writes.size() > 1 ? null : map.writes.get(0);
        return write != null
                && write.unchecked == null
                && !write.totalsOnly
                && write.rows.length == partitions
                && write.sums.length == partitions;
    }

    /** Whether a read of all maps got exactly this, from these attempts. False says nothing, and the ledger must decide. */
    public boolean confirm(ShuffleRead read) {
        return !read.opaqueValues
                && read.startMap == 0
                && read.endMap == mapIds.length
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
