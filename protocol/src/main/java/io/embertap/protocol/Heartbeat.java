package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** The whole state that a stall verdict needs, so that the verdict survives lost batches. */
public final class Heartbeat implements Event {
    public long time;
    public long intervalMs;
    public AppInfo app = new AppInfo();

    public int executors;
    public int cores;
    public int runningTasks;
    public int pendingTasks;

    /** Since a task last started or ended. Like every duration here, it comes from the driver's monotonic clock. */
    public @Nullable Long sinceTaskMs;

    /** Since an executor was last gained or released. */
    public @Nullable Long sinceExecutorChangeMs;

    /** For how long the app has needed an executor, had none and run nothing. Absent unless it does now. */
    public @Nullable Long starvedMs;

    /** Whether Spark's bus has stopped delivering to the listener, so that the figures above are old. */
    public boolean stale;

    /** Task ends that the listener's buffer had no room for, so far. */
    public long droppedTasks;

    /** Other events that the listener could not keep or send, so far. */
    public long droppedEvents;

    /** Events that Spark's bus dropped before they reached the listener, so far. */
    public long busDroppedEvents;

    /** Faults in the listener's own callbacks, so far. Each lost an event. */
    public long listenerErrors;
}
