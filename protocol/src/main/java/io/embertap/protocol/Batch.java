package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record of the events topic: some events of one run, in the order in which they happened. */
public final class Batch {
    public int version;
    public RunKey run = new RunKey();

    /** Names the sender whose batches {@link #sequence} counts. */
    public String producer = "";

    /** Counts from 0, so that a reader can drop a repeat and notice a gap. */
    public long sequence;

    /** Whether it was read from an event log. */
    public @Nullable Boolean replay;

    public List<Event> events = new ArrayList<>();

    public static Batch of(RunKey run, String producer, long sequence, List<Event> events) {
        Batch batch = new Batch();
        batch.version = BatchCodec.VERSION;
        batch.run = run;
        batch.producer = producer;
        batch.sequence = sequence;
        batch.events = events;
        return batch;
    }

    public static Batch replayed(RunKey run, String producer, long sequence, List<Event> events) {
        Batch batch = of(run, producer, sequence, events);
        batch.replay = true;
        return batch;
    }
}
