package io.embertap.integrity;

import io.embertap.protocol.Hashes;
import io.embertap.protocol.ShuffleWrite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The latest successful attempts of one map task, oldest first. */
public final class MapAttempts {
    private static final int MAX_KEPT = 4;

    /** Among fewer, changed rows may well sort to the places that they had. */
    private static final int MIN_DEALT_ROWS = 20;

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
                .map(earlier -> change(unbatched(earlier), unbatched(write)))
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

    /** The same attempts by their rows, however those were batched; nothing if the rows of one are unknown. */
    Optional<MapAttempts> unbatched() {
        MapAttempts attempts = new MapAttempts();
        attempts.writes = writes.stream().map(MapAttempts::unbatched).toList();
        return attempts.writes.stream().anyMatch(write -> write.batched) ? Optional.empty() : Optional.of(attempts);
    }

    private static ShuffleWrite unbatched(ShuffleWrite write) {
        if (write.innerRows == null || write.innerSums == null) {
            return write;
        }
        ShuffleWrite inner = new ShuffleWrite();
        inner.mapIndex = write.mapIndex;
        inner.mapId = write.mapId;
        inner.rows = write.innerRows;
        inner.sums = write.innerSums;
        inner.totalsOnly = write.totalsOnly;
        inner.rowLayout = write.innerRowLayout;
        inner.sumLayout = write.innerSumLayout;
        inner.unchecked = write.unchecked;
        return inner;
    }

    /** Takes attempts that were unbatched, where that was possible. */
    static Change change(ShuffleWrite one, ShuffleWrite other) {
        if (one.unchecked != null || other.unchecked != null || one.batched || other.batched || same(one, other)) {
            return Change.NONE;
        }
        boolean sameCounts = Tally.whole(one).rows() == Tally.whole(other).rows()
                && layout(one).map(Tally::rows).equals(layout(other).map(Tally::rows));
        // The same rows in other partitions add up to the same total.
        boolean inPlace = sameCounts && !Tally.whole(one).equals(Tally.whole(other)) && !dealtAnew(one, other);
        return inPlace ? Change.VALUES : Change.ROWS_MOVED;
    }

    /**
     * A round robin keeps its counts whatever its rows are. But a changed row sorts to another place, and shifts the rows
     * in between to other partitions.
     */
    private static boolean dealtAnew(ShuffleWrite one, ShuffleWrite other) {
        if (!one.dealt || Tally.whole(one).rows() < MIN_DEALT_ROWS) {
            return false;
        }
        return one.totalsOnly
                || IntStream.range(0, Math.min(one.sums.length, other.sums.length))
                                .filter(partition -> one.sums[partition] != other.sums[partition])
                                .count()
                        > 1;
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
