package io.embertap.integrity;

import io.embertap.protocol.Hashes;
import io.embertap.protocol.ShuffleWrite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The latest successful attempts of one map task, oldest first. */
public final class MapAttempts {
    private static final int MAX_KEPT = 4;

    List<ShuffleWrite> writes = new ArrayList<>();

    /** How a new attempt differs from the earlier ones. */
    public enum Change {
        NONE,
        VALUES,
        ROWS_MOVED
    }

    public Change add(ShuffleWrite write) {
        writes.removeIf(earlier -> earlier.mapId == write.mapId);
        Change change = writes.stream()
                .map(earlier -> change(earlier, write))
                .max(Comparator.naturalOrder())
                .orElse(Change.NONE);
        writes.add(write);
        writes.sort(Comparator.comparingLong(attempt -> attempt.mapId));
        if (writes.size() > MAX_KEPT) {
            writes.remove(0);
        }
        return change;
    }

    /** Whether it is sure that a reader got the same from any of them. */
    boolean interchangeable() {
        return writes.size() == 1
                || writes.stream()
                        .allMatch(write ->
                                write.unchecked == null && layout(write).isPresent() && same(write, writes.get(0)));
    }

    /** Task ids only rise, and a reader starts after the attempt that it reads. */
    ShuffleWrite newestBefore(long taskId) {
        return writes.stream()
                .filter(write -> write.mapId < taskId)
                .reduce((older, newer) -> newer)
                .orElse(writes.get(0));
    }

    static Change change(ShuffleWrite one, ShuffleWrite other) {
        if (one.unchecked != null || other.unchecked != null || one.batched || other.batched || same(one, other)) {
            return Change.NONE;
        }
        boolean sameCounts = Tally.whole(one).rows() == Tally.whole(other).rows()
                && layout(one).map(Tally::rows).equals(layout(other).map(Tally::rows));
        // The same rows in other partitions add up to the same total.
        return sameCounts && !Tally.whole(one).equals(Tally.whole(other)) ? Change.VALUES : Change.ROWS_MOVED;
    }

    private static boolean same(ShuffleWrite one, ShuffleWrite other) {
        return Tally.whole(one).equals(Tally.whole(other)) && layout(one).equals(layout(other));
    }

    private static Optional<Tally> layout(ShuffleWrite write) {
        if (!write.totalsOnly) {
            return Optional.of(new Tally(Hashes.layout(write.rows), Hashes.layout(write.sums)));
        }
        return write.rowLayout == null || write.sumLayout == null
                ? Optional.empty()
                : Optional.of(new Tally(write.rowLayout, write.sumLayout));
    }
}
