package io.embertap.integrity;

import io.embertap.integrity.ReadOutcome.Deferred;
import io.embertap.integrity.ReadOutcome.Differs;
import io.embertap.integrity.ReadOutcome.Unchecked;
import io.embertap.integrity.ReadOutcome.Verified;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The known writes of one shuffle, against which its reads are checked one by one. */
public final class ShuffleLedger {
    private static final int MAX_WRITERS = 10;

    final Map<Integer, MapAttempts> byMap = new HashMap<>();
    private boolean totalsOnly;

    public ShuffleLedger(List<MapAttempts> maps) {
        for (MapAttempts map : maps) {
            byMap.put(map.writes.get(0).mapIndex, map);
            totalsOnly |= map.writes.stream().anyMatch(write -> write.totalsOnly);
        }
    }

    /**
     * Compares a read with what the attempts that it fetched wrote.
     *
     * @param nothingLost whether every event of the run is known to have arrived
     */
    public ReadOutcome check(ShuffleRead read, boolean nothingLost) {
        if (totalsOnly) {
            return new Deferred();
        }
        List<ShuffleWrite> sources = new ArrayList<>();
        long fetchedAndKnown = 0;
        for (int index = read.startMap; index < read.endMap; index++) {
            MapAttempts map = byMap.get(index);
            if (map == null) {
                return new Unchecked(CheckGap.WRITE_MISSING);
            }
            ShuffleWrite source = fetched(map, read);
            if (source != null) {
                fetchedAndKnown++;
            } else if (map.writes.stream()
                    .anyMatch(write ->
                            covers(write, read) && Tally.share(write, read).rows() == 0)) {
                // Empty blocks are not fetched.
                continue;
            } else if (nothingLost && map.writes.size() == 1) {
                // Its only attempt wrote rows here, and the reader never asked for them.
                source = map.writes.get(0);
            } else {
                return new Unchecked(CheckGap.WRITE_MISSING);
            }
            if (!covers(source, read)) {
                return new Unchecked(source.unchecked == null ? CheckGap.CHECK_FAILED : source.unchecked);
            }
            sources.add(source);
        }
        return fetchedAndKnown == fetchedCount(read)
                ? compare(sources, write -> Tally.share(write, read), Tally.of(read), read.opaqueValues)
                : new Unchecked(CheckGap.WRITE_MISSING);
    }

    static ReadOutcome compare(
            List<ShuffleWrite> sources, Function<ShuffleWrite, Tally> share, Tally got, boolean opaqueValues) {
        Tally written = sources.stream().map(share).reduce(Tally.NOTHING, Tally::plus);
        if (written.equals(got)) {
            return opaqueValues ? new Unchecked(CheckGap.COUNT_ONLY) : new Verified();
        }
        // If one whole block is missing or came twice, its writer is the only one to name.
        List<ShuffleWrite> exact = sources.stream()
                .filter(write -> got.plus(share.apply(write)).equals(written)
                        || written.plus(share.apply(write)).equals(got))
                .toList();
        return new Differs(
                written.rows(),
                got.rows(),
                (exact.isEmpty() ? sources : exact)
                        .stream()
                                .filter(write -> share.apply(write).rows() > 0)
                                .map(write -> write.executorId)
                                .distinct()
                                .limit(MAX_WRITERS)
                                .toList());
    }

    static boolean covers(ShuffleWrite write, ShuffleRead read) {
        return write.unchecked == null
                && !write.totalsOnly
                && read.startPartition >= 0
                && read.startPartition <= read.endPartition
                && read.endPartition <= Math.min(write.rows.length, write.sums.length);
    }

    static @Nullable ShuffleWrite fetched(MapAttempts map, ShuffleRead read) {
        for (ShuffleWrite write : map.writes) {
            // The ranges are ascending pairs, so an id is inside one when it is a start or falls just after a start.
            int found = Arrays.binarySearch(read.mapIdRanges, write.mapId);
            if (found >= 0 ? found % 2 == 0 : (-found - 1) % 2 == 1) {
                return write;
            }
        }
        return null;
    }

    private static long fetchedCount(ShuffleRead read) {
        long count = 0;
        for (int i = 0; i + 1 < read.mapIdRanges.length; i += 2) {
            count += read.mapIdRanges[i + 1] - read.mapIdRanges[i];
        }
        return count;
    }
}
