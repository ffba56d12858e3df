package io.embertap.profile;

import java.util.TreeMap;

/** What a run had held at the end of each of its days, in UTC. Only a run that passes midnight has one. */
public final class HeldByDay {
    public static final long DAY_MS = 86_400_000;
    /** More than 13 months. */
    public static final int MAX_DAYS = 400;

    /** By days since 1970. */
    public TreeMap<Integer, Held> atEndOf = new TreeMap<>();

    public static int dayOf(long time) {
        return (int) (Timeline.plausible(time) / DAY_MS);
    }

    public void close(int day, Held soFar) {
        atEndOf.put(day, soFar);
        if (atEndOf.size() > MAX_DAYS) {
            atEndOf.pollFirstEntry();
        }
    }
}
