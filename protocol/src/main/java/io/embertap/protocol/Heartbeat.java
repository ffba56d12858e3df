package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole state that a stall verdict needs, so that the verdict survives lost batches. */
public final class Heartbeat implements Event {
    public long time;
    public long intervalMs;
    public AppInfo app = new AppInfo();
    public @Nullable PartsInUse parts;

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

    /** Whether the executor that it is starved of belongs to a resource profile other than the default. */
    public boolean starvedOfOwnProfile;

    /** Since a task last started, ended or moved a metric. */
    public @Nullable Long sinceProgressMs;

    /** For how long the executors' own heartbeats have shown every running task to stand still. */
    public @Nullable Long stalledMs;

    /** A few of those tasks. */
    public List<ThreadSample> stuckTasks = new ArrayList<>();

    /** For how long tasks have waited while an executor that fits them ran nothing. */
    public @Nullable Long unscheduledMs;

    /** For how long the plugin has seen a cycle of threads that wait for each other's locks. */
    public @Nullable Long deadlockedMs;

    public List<ThreadSample> deadlockedThreads = new ArrayList<>();

    public @Nullable DriverHang driverHang;

    /** Whether Spark's bus has stopped delivering to the listener, so that the figures above are old. */
    public boolean stale;

    /** Set once the app has ended. The event that says so is last in the listener's buffer, and may never arrive. */
    public @Nullable Boolean ended;

    /** Task ends that the listener's buffer had no room for, so far. */
    public long droppedTasks;

    /** Other events that the listener could not keep or send, so far. */
    public long droppedEvents;

    /** Events that Spark's bus dropped before they reached the listener, so far. */
    public long busDroppedEvents;

    /** Faults in the listener's own callbacks, so far. Each lost an event. */
    public long listenerErrors;
}
