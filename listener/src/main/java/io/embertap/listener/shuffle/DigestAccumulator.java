package io.embertap.listener.shuffle;

import static java.util.Objects.requireNonNull;

import io.embertap.listener.support.Getter;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.Event;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * Carries a task's digests to the driver in the task's result, which ties them to the exact attempt. It has no name,
 * which keeps it out of the Spark UI and the event log, and the driver's copy merges nothing, so it never grows.
 */
public final class DigestAccumulator extends AccumulatorV2<Event, Integer> {
    private static final long serialVersionUID = 1;

    /** A task that reads one shuffle over and over, as a cartesian product does, has only this many reads checked. */
    private static final int MAX_DIGESTS = 1000;

    private static final Getter ACCUMULATORS = Getter.of(TaskMetrics.class, "accumulators");

    private static volatile boolean inUse;

    // Replaced and never changed, because the executor's heartbeat thread serialises it while the task runs.
    private volatile Event[] digests = new Event[0];

    /** How the task hashed. An executor whose jar is of another release gives another number, or none. */
    private volatile int method;

    private transient @Nullable ShuffleRead overflow;

    static DigestAccumulator register(SparkContext context) {
        DigestAccumulator accumulator = new DigestAccumulator();
        context.register(accumulator);
        inUse = true;
        return accumulator;
    }

    /** Hands over the digests that came with a finished task. */
    public static void collect(@Nullable TaskMetrics metrics, Consumer<Event> sink) {
        if (!inUse || metrics == null) {
            return;
        }
        for (Object accumulator : ACCUMULATORS.list(metrics, Object.class, Integer.MAX_VALUE)) {
            if (accumulator instanceof DigestAccumulator) {
                ((DigestAccumulator) accumulator).drainTo(sink);
            }
        }
    }

    void drainTo(Consumer<Event> sink) {
        for (Event digest : digests) {
            sink.accept(method == ShuffleCheck.METHOD ? digest : setAside(digest));
        }
        reset();
    }

    /** Sums of other hashes would look like damage. */
    private static Event setAside(Event digest) {
        if (digest instanceof ShuffleWrite) {
            ((ShuffleWrite) digest).unchecked = CheckGap.UNSUPPORTED;
        } else if (digest instanceof ShuffleRead) {
            ((ShuffleRead) digest).unchecked = CheckGap.UNSUPPORTED;
        }
        return digest;
    }

    @Override
    public synchronized void add(Event digest) {
        method = ShuffleCheck.METHOD;
        if (digests.length >= MAX_DIGESTS && digest instanceof ShuffleRead) {
            if (overflow != null) {
                overflow.standsFor = requireNonNull(overflow.standsFor) + 1;
                return;
            }
            overflow = new ShuffleRead();
            overflow.unchecked = CheckGap.OVER_BUDGET;
            overflow.standsFor = 1;
            append(overflow);
        } else {
            append(digest);
        }
    }

    private void append(Event digest) {
        Event[] more = Arrays.copyOf(digests, digests.length + 1);
        more[digests.length] = digest;
        digests = more;
    }

    @Override
    public boolean isZero() {
        return digests.length == 0;
    }

    @Override
    public AccumulatorV2<Event, Integer> copy() {
        DigestAccumulator copy = new DigestAccumulator();
        copy.digests = digests;
        copy.method = method;
        return copy;
    }

    @Override
    public void reset() {
        digests = new Event[0];
    }

    @Override
    public void merge(AccumulatorV2<Event, Integer> other) {}

    @Override
    public Integer value() {
        return digests.length;
    }
}
