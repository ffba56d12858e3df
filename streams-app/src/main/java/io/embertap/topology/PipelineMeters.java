package io.embertap.topology;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The service's own health, as far as processing goes. */
final class PipelineMeters {
    final Counter batches;
    final Counter repeatedBatches;
    final Counter missedBatches;
    final Counter unreadable;
    final Counter unprocessable;
    final Counter errors;

    private final Map<Integer, Long> processedUpTo = new ConcurrentHashMap<>();

    private volatile long restMs;

    PipelineMeters(MeterRegistry registry) {
        batches = counter(registry, "batches", "Batches added to profiles");
        repeatedBatches = counter(registry, "batches.repeated", "Batches dropped because they had come before");
        missedBatches = counter(registry, "batches.missed", "Batches that never came, by the gaps in their numbers");
        String deadLetters = "Records moved to the dead-letter topic";
        unreadable = counter(registry, "dead.letters", deadLetters, "reason", "unreadable");
        unprocessable = counter(registry, "dead.letters", deadLetters, "reason", "unprocessable");
        errors = counter(registry, "errors", "Faults in the service itself; its log has each");
        Gauge.builder("embertap.lag", this::lagSeconds)
                .baseUnit("seconds")
                .description("Age of the latest processed record, on this replica's slowest partition")
                .register(registry);
    }

    private static Counter counter(MeterRegistry registry, String name, String description, String... tags) {
        return Counter.builder("embertap." + name)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    void processed(int partition, long time) {
        processedUpTo.put(partition, time);
    }

    void released(int partition) {
        processedUpTo.remove(partition);
    }

    void ticksAreApart(long millis) {
        restMs = millis;
    }

    /** Ticks keep every partition moving, so a latest record that is older than their interval means lag. */
    private double lagSeconds() {
        long now = System.currentTimeMillis();
        long oldest = processedUpTo.values().stream().min(Long::compare).orElse(now);
        return Math.max(0, now - oldest - restMs) / 1000.0;
    }
}
