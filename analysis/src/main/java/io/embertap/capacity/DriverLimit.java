package io.embertap.capacity;

import org.jspecify.annotations.Nullable;

/**
 * A limit on drivers alone, which leaves executors free.
 *
 * @param namespace where it holds: a namespace, a queue with those below it, or nothing for a whole cluster
 * @param driverClass the only priority class that it counts, or nothing
 * @param name the setting or object that sets it
 * @param most what the drivers may hold together. It does not limit what it does not name.
 */
public record DriverLimit(
        String namespace,
        String driverClass,
        String name,
        Amounts most,
        @Nullable Integer count,
        @Nullable Share share) {

    /** What a YARN queue's masters hold, and that of which they get their share just now: all of them, and one user's. */
    public record Share(Amounts used, Amounts ofQueue, Amounts ofUser) {}

    public static DriverLimit ofCount(String namespace, String name, int count) {
        return new DriverLimit(namespace, "", name, Amounts.NONE, count, null);
    }

    /** How many drivers of this size it lets run at once. */
    public long admits(Amounts driver) {
        return count == null ? most.holds(driver) : count;
    }
}
