package io.embertap.listener;

import static java.util.Objects.requireNonNull;

import java.util.function.LongSupplier;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Reads how many events Spark's bus dropped from the queue that extra listeners share. No event says so. */
final class BusDrops {
    private static final String COUNTER = "queue.shared.numDroppedEvents";

    private @Nullable LongSupplier counter;
    private boolean unavailable;

    /** Returns 0 while the context starts, and on a Spark that keeps the count elsewhere. */
    long count() {
        if (counter == null && !unavailable) {
            try {
                counter = find();
            } catch (RuntimeException | LinkageError otherInternals) {
                unavailable = true;
            }
        }
        return counter == null ? 0 : counter.getAsLong();
    }

    private static @Nullable LongSupplier find() {
        Option<SparkContext> context = SparkContext$.MODULE$.getActive();
        if (context.isEmpty()) {
            return null;
        }
        return requireNonNull(context.get()
                .listenerBus()
                .metrics()
                .metricRegistry()
                .getCounters()
                .get(COUNTER))::getCount;
    }
}
