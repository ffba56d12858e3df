package io.embertap.listener.flame;

import io.embertap.listener.support.Daemon;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The daemon thread that drives a sampler, as often as its interval asks and its budget allows. */
final class SamplingThread {
    /** So that a stage's last samples leave soon after its end, however long the interval. */
    static final long MAX_SLEEP_MS = 150;

    private static final long SHIP_ALL_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    private final long intervalNanos;
    private final Runnable sampler;
    private final Shipper shipper;
    private final Daemon thread = new Daemon("embertap-flames", "Embertap has stopped sampling stacks", this::run);

    /** Sends the stacks that are finished, or all. */
    interface Shipper {
        void ship(boolean all);
    }

    SamplingThread(long intervalMs, Runnable sampler, Shipper shipper) {
        intervalNanos = TimeUnit.MILLISECONDS.toNanos(intervalMs);
        this.sampler = sampler;
        this.shipper = shipper;
    }

    void start() {
        thread.start();
    }

    void stop() {
        thread.stop();
    }

    private void run() throws InterruptedException {
        long sampleAt = System.nanoTime();
        long shippedAt = sampleAt;
        PauseBudget budget = new PauseBudget(sampleAt);
        while (!Thread.currentThread().isInterrupted()) {
            TimeUnit.NANOSECONDS.sleep(
                    Math.min(TimeUnit.MILLISECONDS.toNanos(MAX_SLEEP_MS), sampleAt - System.nanoTime()));
            long now = System.nanoTime();
            if (now - sampleAt >= 0) {
                // An even beat would fall in step with periodic work.
                sampleAt = now + intervalNanos / 2 + ThreadLocalRandom.current().nextLong(intervalNanos);
                if (budget.allowsSample(now)) {
                    // A collection that falls into the sample would have stopped the JVM anyway.
                    long collected = collectionNanos();
                    sampler.run();
                    budget.spend(System.nanoTime() - now - (collectionNanos() - collected));
                }
            }
            boolean all = now - shippedAt >= SHIP_ALL_NANOS;
            shippedAt = all ? now : shippedAt;
            shipper.ship(all);
        }
    }

    private long collectionNanos() {
        long millis = 0;
        for (GarbageCollectorMXBean collector : collectors) {
            millis += Math.max(0, collector.getCollectionTime());
        }
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }
}
