package io.embertap.cost;

/**
 * What one run, or all the runs of an account, held and did on one day. All are whole numbers, so sums are exact.
 *
 * @param day since 1970, in UTC
 * @param usedCoreMs the part of {@code coreMs} in which tasks ran
 * @param failedCoreMs the part of that in runs that failed
 * @param retriedCoreMs the part of it, in other runs, in tasks that failed or redid lost work
 * @param runs those that ended on the day, to which the remaining figures belong
 */
public record DayUsage(
        int day,
        long coreMs,
        long memoryMibSeconds,
        long gpuMs,
        long usedCoreMs,
        long failedCoreMs,
        long retriedCoreMs,
        int runs,
        int failedRuns,
        long durationMs,
        long inputBytes,
        long outputBytes) {
    static DayUsage none(int day) {
        return new DayUsage(day, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    /** The sign is 1 to add, and -1 to take away. */
    public DayUsage plus(int sign, DayUsage other) {
        return new DayUsage(
                day,
                coreMs + sign * other.coreMs,
                memoryMibSeconds + sign * other.memoryMibSeconds,
                gpuMs + sign * other.gpuMs,
                usedCoreMs + sign * other.usedCoreMs,
                failedCoreMs + sign * other.failedCoreMs,
                retriedCoreMs + sign * other.retriedCoreMs,
                runs + sign * other.runs,
                failedRuns + sign * other.failedRuns,
                durationMs + sign * other.durationMs,
                inputBytes + sign * other.inputBytes,
                outputBytes + sign * other.outputBytes);
    }

    boolean empty() {
        return equals(none(day));
    }
}
