package io.embertap.listener;

import io.embertap.driver.app.Placements;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.listener.exit.Program;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.send.EventBuffer;
import io.embertap.listener.threads.DriverWatch;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Heartbeat;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Puts heartbeats together, on the sender's thread, so that they keep coming when Spark's bus is stuck. */
final class Heartbeats {
    private static final long DEFAULT_METRICS_INTERVAL_MS = 10_000;

    final SchedulerState scheduler;

    final TaskProgress progress = new TaskProgress(Heartbeats::monotonicMs);

    final DriverWatch driver = new DriverWatch(Program.get(), monotonicMs());
    private final AppLink link;
    private final AppInfo app;
    private final EventBuffer buffer;
    private final long intervalMs;
    final long staleAfterMs;
    private final BusDrops busDrops = new BusDrops();
    private final AtomicLong faults = new AtomicLong();

    private final AtomicLong lastBusEventAt = new AtomicLong(monotonicMs());
    private long lostEventsSeen;

    Heartbeats(ListenerSettings settings, AppInfo app, EventBuffer buffer, AppLink link) {
        this.link = link;
        this.app = app;
        this.buffer = buffer;
        intervalMs = settings.heartbeatMs;
        boolean wantsExecutors =
                app.placement.manager != ClusterManager.LOCAL && Placements.wantsExecutorsAtStart(settings.spark);
        scheduler = new SchedulerState(wantsExecutors, Heartbeats::monotonicMs);
        // The driver posts its own metrics at this interval even when idle, so a longer silence is a stuck bus.
        long executorsMs = settings.spark.millis("spark.executor.heartbeatInterval", TimeUnit.MILLISECONDS, 0);
        long driversMs = settings.spark.millis("spark.driver.metrics.pollingInterval", TimeUnit.MILLISECONDS, 0);
        staleAfterMs = 3
                * Math.min(Integer.MAX_VALUE, Math.max(DEFAULT_METRICS_INTERVAL_MS, Math.max(executorsMs, driversMs)));
    }

    /** Returns the time, so that an event reads the clock only once. */
    long busDelivered() {
        long now = monotonicMs();
        lastBusEventAt.lazySet(now);
        return now;
    }

    void countFault() {
        faults.incrementAndGet();
    }

    Heartbeat next() {
        Heartbeat heartbeat = new Heartbeat();
        heartbeat.time = System.currentTimeMillis();
        heartbeat.intervalMs = intervalMs;
        heartbeat.app = app;
        heartbeat.stale = monotonicMs() - lastBusEventAt.get() > staleAfterMs;
        heartbeat.droppedTasks = buffer.droppedTasks();
        heartbeat.droppedEvents = buffer.droppedEvents();
        heartbeat.busDroppedEvents = busDrops.count();
        heartbeat.listenerErrors = faults.get();
        long lostEvents = heartbeat.busDroppedEvents + heartbeat.listenerErrors;
        if (lostEvents > lostEventsSeen) {
            lostEventsSeen = lostEvents;
            scheduler.doubtDemand(System.currentTimeMillis());
        }
        scheduler.describe(heartbeat);
        progress.describe(heartbeat);
        link.threads.describe(heartbeat);
        driver.describe(heartbeat, monotonicMs());
        heartbeat.parts = link.parts();
        return heartbeat;
    }

    private static long monotonicMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
