package io.embertap.integrity;

import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The known writes of one shuffle, against which its reads are checked. */
public final class ShuffleLedger {
    private final Map<Integer, List<ShuffleWrite>> attemptsByMap = new HashMap<>();

    public void add(ShuffleWrite write) {
        attemptsByMap.computeIfAbsent(write.mapIndex, map -> new ArrayList<>()).add(write);
    }

    /**
     * Compares a read with what the attempts that it fetched wrote.
     *
     * @param nothingLost whether every event of the run is known to have arrived
     */
    public Result check(ShuffleRead read, boolean nothingLost) {
        if (read.unchecked != null) {
            return new Unchecked(read.unchecked);
        }
        long rows = 0;
        long sum = 0;
        long fetchedAndKnown = 0;
        for (int map = read.startMap; map < read.endMap; map++) {
            List<ShuffleWrite> attempts = attemptsByMap.get(map);
            if (attempts == null) {
                return new Unchecked(CheckGap.WRITE_MISSING);
            }
            ShuffleWrite source = attempts.stream()
                    .filter(write -> fetched(read, write.mapId))
                    .findFirst()
                    .orElse(null);
            if (source != null) {
                fetchedAndKnown++;
            } else if (attempts.stream().anyMatch(write -> covers(write, read) && rows(write, read) == 0)) {
                // Empty blocks are not fetched.
                continue;
            } else if (nothingLost && attempts.size() == 1) {
                // Its only attempt wrote rows here, and the reader never asked for them.
                source = attempts.get(0);
            } else {
                return new Unchecked(CheckGap.WRITE_MISSING);
            }
            if (!covers(source, read)) {
                return new Unchecked(source.unchecked == null ? CheckGap.CHECK_FAILED : source.unchecked);
            }
            rows += rows(source, read);
            sum += Arrays.stream(source.sums, read.startPartition, read.endPartition)
                    .sum();
        }
        if (fetchedAndKnown != fetchedCount(read)) {
            return new Unchecked(CheckGap.WRITE_MISSING);
        }
        if (rows != read.rows || sum != read.sum) {
            return new Differs(rows);
        }
        return read.opaqueValues ? new Unchecked(CheckGap.COUNT_ONLY) : new Verified();
    }

    private static boolean covers(ShuffleWrite write, ShuffleRead read) {
        return write.unchecked == null
                && read.startPartition >= 0
                && read.startPartition <= read.endPartition
                && read.endPartition <= Math.min(write.rows.length, write.sums.length);
    }

    private static long rows(ShuffleWrite write, ShuffleRead read) {
        return Arrays.stream(write.rows, read.startPartition, read.endPartition).sum();
    }

    /** The ranges are ascending pairs, so an id is inside one when it is a start or falls just after a start. */
    private static boolean fetched(ShuffleRead read, long mapId) {
        int found = Arrays.binarySearch(read.mapIdRanges, mapId);
        return found >= 0 ? found % 2 == 0 : (-found - 1) % 2 == 1;
    }

    private static long fetchedCount(ShuffleRead read) {
        long count = 0;
        for (int i = 0; i + 1 < read.mapIdRanges.length; i += 2) {
            count += read.mapIdRanges[i + 1] - read.mapIdRanges[i];
        }
        return count;
    }

    /** Every read gets one of three results. */
    public sealed interface Result {}

    /** It got exactly the rows that were written. */
    public record Verified() implements Result {}

    /** It got other rows than were written. */
    public record Differs(long rowsWritten) implements Result {}

    /** Neither a pass nor an alarm. */
    public record Unchecked(String reason) implements Result {}
}
