package io.embertap.capacity.graph;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Who holds what and who waits for what. A place is a node or a quota, and amounts are vectors over the same resources.
 * Each waiter needs one executor, which makes the reduction exact whatever its order.
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays are the point: they are scanned millions of times.
public record WaitGraph(long[][] free, List<App> apps) {
    /** Whether an app will give back what it holds. */
    public enum Role {
        /** Once it has had its executor. */
        WAITING,
        /** By itself. */
        RELEASING,
        /** If someone stops it. */
        IDLE,
        /** Never. */
        FIXED
    }

    /** What an app has in one place. */
    public record Claim(int place, long[] amounts) {}

    /** Room on any one of the nodes, and in every one of the quotas. */
    public record Need(long[] amounts, BitSet nodes, int[] quotas) {
        public static final Need NOTHING = new Need(new long[0], new BitSet(), new int[0]);

        public boolean fitsIn(long[] room) {
            for (int resource = 0; resource < amounts.length; resource++) {
                if (amounts[resource] > 0 && amounts[resource] > room[resource]) {
                    return false;
                }
            }
            return true;
        }
    }

    /** An app, with what is lost by stopping it. */
    public record App(Role role, List<Claim> claims, Need need, long cost) {}

    public App app(int app) {
        return apps.get(app);
    }

    public int[] withRole(Role role) {
        return IntStream.range(0, apps.size())
                .filter(app -> app(app).role == role)
                .toArray();
    }
}
